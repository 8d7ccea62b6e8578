#pragma once

#include "io/units.hpp"
#include "scene/reading.hpp"

namespace riada {

/// What a table may hold beside its times.
struct TableColumn {
  std::string_view key;
  Measure measure;
  Range range;
  std::vector<std::string> other_names;  ///< That its heading may have in a file.
};

/// Numbers over time, from a file or from lists in the scene.
struct Table {
  std::vector<double> times;
  std::map<std::string_view, std::vector<double>> columns;  ///< Those that were given.
  std::string file;                                         ///< If its name alone gives this table.
};

/// Empty if `entry` has no other keys than `other_keys`. Throws InputError.
Table read_table(const Entry& entry, const std::vector<TableColumn>& columns, Words other_keys,
                 const Files& files);

}  // namespace riada
