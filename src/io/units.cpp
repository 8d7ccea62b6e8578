#include "io/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <numbers>
#include <vector>

#include "io/input_file.hpp"

namespace riada {
namespace {

struct Unit {
  Measure measure;
  double size;
};

using Units = std::map<std::string, Unit, std::less<>>;
using Spellings = std::vector<std::pair<std::string_view, double>>;

constexpr std::size_t longest_spelling = 64;  // Of a unit. A heading is tried at each of its words.
constexpr std::string_view word_breaks = " _,:-";
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> brackets{
    {{"[", "]"}, {"(", ")"}, {"（", "）"}}};

/// The bytes B0, B2 and B5 are °, ² and µ as a spreadsheet on Windows saves them.
Units list_units() {
  constexpr double radian = 180 / std::numbers::pi;
  const Spellings times{
      {"s sec secs second seconds", 1},      {"ms msec millisecond milliseconds", 1e-3},
      {"us µs μs \xB5s microseconds", 1e-6}, {"ns", 1e-9},
      {"min mins minute minutes", 60},       {"h hr hour hours", 3600}};
  const Spellings lengths{{"m metre metres meter meters", 1},
                          {"km", 1e3},
                          {"dm", 0.1},
                          {"cm centimetres centimeters", 0.01},
                          {"mm millimetres millimeters", 1e-3},
                          {"um µm μm \xB5m micron microns", 1e-6},
                          {"in inch inches", 0.0254},
                          {"ft foot feet", 0.3048}};
  const Spellings angles{{"deg degs degree degrees ° \xB0", 1},
                         {"rad rads radian radians", radian},
                         {"mrad", radian / 1000},
                         {"rev revs turns", 360}};
  Units units;
  const auto add = [&](const Spellings& spellings, Measure measure, std::string_view suffix = "") {
    for (auto [words, size] : spellings) {
      while (!words.empty()) {
        units.emplace(fmt::format("{}{}", take_word(words), suffix), Unit{measure, size});
      }
    }
  };
  add(times, Measure::time);
  add(lengths, Measure::length);
  add(angles, Measure::angle);
  for (const char* per_second : {"/s", "/sec", "_s", "_per_s", "ps", "s-1", "s^-1"}) {
    add(lengths, Measure::speed, per_second);
    for (const char* squared : {"2", "^2", "²", "\xB2", "/s"}) {
      add(lengths, Measure::acceleration, fmt::format("{}{}", per_second, squared));
    }
  }
  add({{"km/h kmh kph", 1 / 3.6}, {"mph", 0.44704}, {"kn knots", 1852 / 3600.0}}, Measure::speed);
  add({{"g", 9.80665}, {"ms-2 ms^-2", 1}}, Measure::acceleration);
  return units;
}

const Unit* find_unit(std::string_view spelling) {
  static const Units units = list_units();
  if (spelling.size() > longest_spelling) return nullptr;
  std::string tight = lower_case(spelling);
  std::erase(tight, ' ');
  const auto found = units.find(tight);
  return found == units.end() ? nullptr : &found->second;
}

Heading heading_of(std::string_view name, std::string_view unit) {
  Heading heading{lower_case(name), lower_case(trim(unit))};
  std::erase_if(heading.name, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  return heading;
}

}  // namespace

Heading split_heading(std::string_view text) {
  constexpr auto none = std::string_view::npos;
  for (const auto& [open, close] : brackets) {
    const std::size_t start = text.find(open);
    if (start == none) continue;
    const std::string_view rest = text.substr(start + open.size());
    return heading_of(text.substr(0, start), rest.substr(0, rest.rfind(close)));
  }
  for (std::size_t i = 1; i < text.size(); ++i) {
    const std::string_view rest = text.substr(i + 1);
    if (text[i] == '/' || (word_breaks.find(text[i]) != none && find_unit(rest) != nullptr)) {
      return heading_of(text.substr(0, i), rest);
    }
  }
  return heading_of(text, "");
}

std::optional<double> unit_size(std::string_view unit, Measure measure) {
  const Unit* found = find_unit(unit);
  return found != nullptr && found->measure == measure ? std::optional(found->size) : std::nullopt;
}

std::string stray_unit(std::string_view text) {
  std::string spaced(text);
  for (const char letter : word_breaks) std::ranges::replace(spaced, letter, ' ');
  for (std::string_view rest = spaced; !rest.empty();) {
    std::string word = lower_case(take_word(rest));
    if (word.size() > 1 && word != "in" && find_unit(word) != nullptr) return word;
  }
  return "";
}

std::string_view usual_units(Measure measure) {
  constexpr std::array usual{"s, ms or min", "m, cm, mm, in or ft", "deg or rad",
                             "m/s, cm/s or mm/s", "m/s2 or g"};
  return usual.at(static_cast<std::size_t>(measure));
}

}  // namespace riada
