#include "cli/messages.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <iostream>

namespace riada {

void say(std::string_view line) { std::cerr << fmt::format("{}\n", line); }

void warn(std::string_view warning) { say(fmt::format("warning: {}", warning)); }

std::string count_text(std::uint64_t count) {
  if (count < 1000) return std::to_string(count);
  return fmt::format("{},{:03}", count_text(count / 1000), count % 1000);
}

std::string bytes_text(std::size_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.{}f} {}", amount, unit > 0 ? 1 : 0, units[unit]);
}

std::string duration_text(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 10) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace riada
