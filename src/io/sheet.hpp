#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/units.hpp"

namespace riada {

/// A column to look for.
struct Wanted {
  Measure measure = Measure::length;
  std::vector<std::string> names;  ///< What its heading may be, in lower-case letters and digits.
  std::string heading;             ///< If the user chose one. Then it must be there.
};

/// Columns of finite numbers from a table, in SI units and degrees.
struct Sheet {
  std::string file;
  std::vector<std::vector<double>> columns;  ///< As they were wanted. Empty if it has no such one.
  std::vector<std::string> headings;         ///< Of those columns, as they were written.
  std::vector<std::size_t> lines;            ///< Of each row. There is at least one.

  /// "file:line"
  [[nodiscard]] std::string source(std::size_t row) const;
};

/// Reads CSV as spreadsheets save it. The first wanted column must be there: its heading tells the
/// row of headings from any titles. Columns that are not wanted may hold anything.
/// It stops after `most_rows`. Throws InputError.
Sheet read_sheet(const std::filesystem::path& path, const std::vector<Wanted>& wanted,
                 std::size_t most_rows = SIZE_MAX);

}  // namespace riada
