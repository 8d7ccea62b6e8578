#pragma once

#include <optional>
#include <string>
#include <string_view>

// The units that people write in the headings of tables.
namespace riada {

enum class Measure { time, length, angle, speed, acceleration };

/// A heading taken apart, in lower case.
struct Heading {
  std::string name;  ///< Only its letters and digits.
  std::string unit;  ///< Empty if it has none.
};

/// A unit stands in brackets or after a slash, as in "t (s)" and "t/s", or it is a known one that
/// ends the heading, as in "t_s".
Heading split_heading(std::string_view text);

/// The size of a unit in SI, but of an angle in degrees. None if it is no unit of this measure.
std::optional<double> unit_size(std::string_view unit, Measure measure);

/// A word of `text` that can only be a unit, such as "mm". Empty if there is none.
std::string stray_unit(std::string_view text);

/// Such as "s, ms or min".
std::string_view usual_units(Measure measure);

}  // namespace riada
