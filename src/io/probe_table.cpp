#include "io/probe_table.hpp"

#include <fmt/format.h>

namespace riada {
namespace {

/// Quotes as RFC 4180 does. An apostrophe keeps a spreadsheet from taking the name for a formula.
std::string heading(std::string name) {
  if (name.find_first_of("=+-@\t\r") == 0) name.insert(name.begin(), '\'');
  if (name.find_first_of(",;\"\t\r\n") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

ProbeTable::ProbeTable(const Scene& scene) : text_("time") {
  for (const Probe& probe : scene.probes) {
    if (probe.type == ProbeType::velocity) {
      for (int axis = 0; axis < scene.dimensions; ++axis) {
        text_ += ',' + heading(probe.name + '_' + "xyz"[axis]);
      }
    } else {
      text_ += ',' + heading(probe.name);
    }
  }
  text_ += '\n';
}

void ProbeTable::add_row(double time, std::span<const double> values) {
  text_ += fmt::format("{:.12g}", time);
  for (const double value : values) text_ += fmt::format(",{:.9g}", value);
  text_ += '\n';
}

}  // namespace riada
