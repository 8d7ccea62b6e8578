#include "scene/read_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "io/input_file.hpp"
#include "io/sheet.hpp"
#include "riada/error.hpp"
#include "scene/limits.hpp"

namespace riada {
namespace {

/// In the functions below the times are the first column.
using Columns = std::vector<TableColumn>;

struct Cells {
  std::vector<std::vector<double>> numbers;  ///< Empty for a column that is not given.
  /// Where a number was written, and under what name.
  std::function<std::string(std::size_t column, std::size_t row)> place;
};

Words keys_of(const Columns& columns) {
  Words keys(columns.size());
  std::ranges::transform(columns, keys.begin(), &TableColumn::key);
  return keys;
}

Cells cells_in_file(const std::string& file, const Entry& chosen, const Columns& columns) {
  const bool picks = std::ssize(chosen.keys()) > (chosen["time"] ? 1 : 0);
  std::vector<Wanted> wanted;
  for (const auto& [key, measure, range, other_names] : columns) {
    Wanted& column = wanted.emplace_back(Wanted{measure});
    if (chosen[key]) {
      column.heading = chosen[key].name();
    } else if (!picks || key == "time") {
      column.names = other_names;
      column.names.emplace(column.names.begin(), key);
    }
  }
  Sheet sheet = read_sheet(file, wanted, limits::table_rows + 1);
  auto numbers = std::move(sheet.columns);
  return {std::move(numbers), [sheet = std::move(sheet)](std::size_t column, std::size_t row) {
            return fmt::format("{}: {}", sheet.source(row), quote(sheet.headings[column]));
          }};
}

Cells cells_in_scene(const Entry& table, const Columns& columns) {
  Cells cells{.place = [table, &columns](std::size_t column, std::size_t row) {
    const Entry cell = table[columns[column].key].items().at(row);
    return fmt::format("{}: {}", cell.source(), cell.path());
  }};
  const std::size_t rows = table["time"].items().size();
  if (rows == 0) table["time"].reject("a list of times, in seconds");
  for (const TableColumn& column : columns) {
    const Entry list = table[column.key];
    std::vector<double>& numbers = cells.numbers.emplace_back();
    for (const Entry& cell : list.items()) numbers.push_back(cell.number(column.range));
    if (list && numbers.size() != rows) {
      list.reject(fmt::format("a list of {}, one for each time", rows));
    }
  }
  return cells;
}

void check(const Cells& cells, const Columns& columns) {
  const std::vector<double>& times = cells.numbers.front();
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Range& range = columns[column].range;
    for (std::size_t row = 0; row < cells.numbers[column].size(); ++row) {
      const double number = cells.numbers[column][row];
      const auto reject = [&](std::string_view why) {
        throw InputError(fmt::format("{} is {:.10g}{}", cells.place(column, row), number, why));
      };
      if (!range.holds(number)) reject("; write " + range.text());
      if (column > 0) continue;
      if (times.size() == 1) reject(", the only time; give two rows or more");
      if (row == limits::table_rows) reject(fmt::format(", after {} rows; give fewer", row));
      if (row > 0 && number <= times[row - 1]) {
        reject(fmt::format(" s, after {:.10g} s; make the times rise", times[row - 1]));
      }
    }
  }
}

}  // namespace

Table read_table(const Entry& entry, const std::vector<TableColumn>& columns, Words other_keys,
                 const Files& files) {
  Columns timed{{"time", Measure::time, limits::time, {"t"}}};
  timed.insert(timed.end(), columns.begin(), columns.end());
  const Words keys = keys_of(timed);
  other_keys.insert(other_keys.end(), {"file", "columns"});
  other_keys.insert(other_keys.end(), keys.begin(), keys.end());
  const Entry chosen = entry.with_keys(other_keys)["columns"].with_keys(keys);

  const bool from_file = is_from_file(entry, keys);
  if (chosen && !entry["file"]) chosen.fail("picks from a file; add the file, or remove it");
  if (from_file && !entry["file"]) return {};
  const std::string file = from_file ? files.find(entry["file"]) : "";
  Cells cells = from_file ? cells_in_file(file, chosen, timed) : cells_in_scene(entry, timed);
  check(cells, timed);

  Table table{.times = std::move(cells.numbers.front()), .file = chosen ? "" : file};
  for (std::size_t i = 1; i < timed.size(); ++i) {
    if (!cells.numbers[i].empty()) table.columns.emplace(keys[i], std::move(cells.numbers[i]));
  }
  if (table.columns.empty()) {
    entry.fail(fmt::format("has times and nothing else; add any of {}{}",
                           fmt::join(keys_of(columns), ", "),
                           from_file ? " to the file, or name its headings with `columns`" : ""));
  }
  return table;
}

}  // namespace riada
