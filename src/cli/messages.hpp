#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace riada {

/// Writes a line to standard error. It cannot fail: a closed pipe is no reason to lose a run.
void say(std::string_view line);

void warn(std::string_view warning);

/// "1,234,567"
std::string count_text(std::uint64_t count);

/// "1.5 GiB"
std::string bytes_text(std::size_t bytes);

/// "4.2 s", "3 min 20 s" or "2 h 5 min"
std::string duration_text(double seconds);

}  // namespace riada
