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

std::vector<std::string> columns_of(const Probe& probe, int dimensions) {
  std::vector<std::string> columns(probe.width(dimensions), probe.name);
  if (columns.size() == 1) return columns;
  for (std::size_t axis = 0; axis < columns.size(); ++axis) columns[axis] += {'_', "xyz"[axis]};
  return columns;
}

ProbeTable::ProbeTable(const Scene& scene) : text_("time") {
  for (const Probe& probe : scene.probes) {
    for (const std::string& column : columns_of(probe, scene.dimensions))
      text_ += ',' + heading(column);
  }
  text_ += '\n';
}

void ProbeTable::add_row(double time, std::span<const double> values) {
  text_ += fmt::format("{:.12g}", time);
  for (const double value : values) text_ += fmt::format(",{:.9g}", value);
  text_ += '\n';
}

}  // namespace riada
