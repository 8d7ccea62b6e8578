#include "io/sheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <utility>

#include "io/csv.hpp"
#include "io/input_file.hpp"

namespace riada {
namespace {

constexpr auto none = std::string_view::npos;
constexpr int most_title_rows = 200;

/// With either decimal mark, and either minus sign.
std::optional<double> number_in(std::string_view cell) {
  constexpr std::string_view minus = "\u2212";
  if (const std::optional<double> plain = to_number(cell)) return plain;
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  if (text.starts_with(minus)) text.erase(1, minus.size() - 1).front() = '-';
  return to_number(text);
}

std::ptrdiff_t count_numbers(const CsvRow& row) {
  return std::ranges::count_if(row.cells, [](auto cell) { return number_in(cell).has_value(); });
}

bool matches(std::string_view cell, const Wanted& wanted) {
  if (!wanted.heading.empty()) return lower_case(cell) == lower_case(trim(wanted.heading));
  return std::ranges::count(wanted.names, split_heading(cell).name) > 0;
}

/// The row of headings, and the rows after it.
struct Head {
  CsvRow row;
  CsvRows body;
};

/// The last row that names `key` before the numbers begin.
std::optional<Head> find_head(CsvRows rows, const Wanted& key) {
  std::optional<Head> head;
  CsvRow row;
  for (int passed = 0; passed < most_title_rows && rows.next(row); ++passed) {
    if (row.cells.front().starts_with('#')) {  // As NumPy writes the headings.
      row.cells.front() = trim(row.cells.front().substr(1));
      if (rows.separator() == ' ' && row.cells.front().empty()) row.cells.erase(row.cells.begin());
    }
    const bool names_key =
        std::ranges::any_of(row.cells, [&](std::string_view cell) { return matches(cell, key); });
    if (names_key && row.cells.size() > 1) {
      head = {row, rows};
    } else if (head && count_numbers(row) > 1) {
      break;
    }
  }
  return head;
}

/// The separator is the one that makes a row of headings, unless a `sep=` line names it.
Head read_head(const std::string& file, std::string_view text, const Wanted& key) {
  const std::size_t skipped = text.starts_with('"') ? 1 : 0;
  const bool named = lower_case(text.substr(skipped, 4)) == "sep=";
  for (const char separator : named ? text.substr(skipped + 4, 1) : "\t;,| ") {
    if (std::optional<Head> head = find_head({text, separator}, key)) return std::move(*head);
  }
  refuse(file + ":1",
         fmt::format("no row has the heading {} beside others, and the file begins with {}; put a "
                     "row of headings above the numbers, or name them with `columns`",
                     quote(key.heading.empty() ? key.names.front() : key.heading),
                     quote(text.substr(0, text.find_first_of("\r\n")))));
}

/// Holds a file to one decimal mark, and notices one that may group thousands instead.
class DecimalMark {
 public:
  DecimalMark(const std::string& file, char separator)
      : file_(file), usual_(separator == ';' ? ',' : '.') {}

  void note(std::string_view cell, std::size_t line) {
    const std::size_t place = cell.find_first_of(".,");
    if (place == none) return;
    if (first_.empty()) {
      first_ = cell;
      first_line_ = line;
      mark_ = cell[place];
    }
    if (cell[place] != mark_) {
      refuse(fmt::format("{}:{}", file_, line),
             fmt::format("{} has another decimal mark than {} in line {}; use one, and do not "
                         "group thousands",
                         quote(cell), quote(first_), first_line_));
    }
    const std::size_t start = cell.find_first_of("0123456789");
    may_group_ = may_group_ && cell.size() == place + 4 && place > start && place <= start + 3 &&
                 cell[start] != '0';
  }

  void check() const {
    if (first_.empty() || mark_ == usual_ || !may_group_) return;
    refuse(fmt::format("{}:{}", file_, first_line_),
           fmt::format("in {}, \"{}\" may mark decimals or thousands; write decimals with \"{}\", "
                       "and do not group thousands",
                       quote(first_), mark_, usual_));
  }

 private:
  const std::string& file_;
  char usual_;
  char mark_ = 0;
  std::string_view first_;
  std::size_t first_line_ = 0;
  bool may_group_ = true;
};

/// Finds columns by their headings, and their units there or in the row below.
class Columns {
 public:
  Columns(std::string source, const CsvRow& headings, const CsvRow& units)
      : source_(std::move(source)), headings_(headings.cells), units_(units.cells) {}

  [[nodiscard]] std::optional<std::size_t> find(const Wanted& wanted) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < headings_.size(); ++i) {
      if (!matches(headings_[i], wanted)) continue;
      if (found) {
        refuse(source_, fmt::format("the headings {} and {} name the same thing; rename one",
                                    quote(headings_[*found]), quote(headings_[i])));
      }
      found = i;
    }
    if (!found) refuse_near_misses(wanted);
    return found;
  }

  [[nodiscard]] double unit(std::size_t column, Measure measure) const {
    const std::string_view heading = headings_[column];
    std::string_view below = column < units_.size() ? units_[column] : "";
    if (below.find_first_of("([") == 0) below = trim(below.substr(1, below.size() - 2));
    const std::string within = split_heading(heading).unit;

    std::optional<double> size;
    for (const std::string_view unit : {std::string_view(within), below}) {
      if (unit.empty() || unit == "-") continue;
      const std::optional<double> other = std::exchange(size, unit_size(unit, measure));
      if (size && other.value_or(*size) == *size) continue;
      refuse(source_, fmt::format("the column {} cannot be in {}; give it one unit, such as {}",
                                  quote(heading), quote(unit), usual_units(measure)));
    }
    if (const std::string stray = stray_unit(heading); !size && !stray.empty()) {
      refuse(source_, fmt::format("{} in the heading {} may be its unit; put a unit in brackets",
                                  quote(stray), quote(heading)));
    }
    return size.value_or(1);
  }

 private:
  /// Or "x_furlong" would pass for a column that nobody wants.
  void refuse_near_misses(const Wanted& wanted) const {
    if (!wanted.heading.empty()) {
      refuse(source_,
             fmt::format("there is no heading {}; choose among {:.400}", quote(wanted.heading),
                         fmt::to_string(fmt::join(headings_, ", "))));
    }
    for (const std::string_view heading : headings_) {
      const auto* const end =
          std::ranges::find_if(heading, [](unsigned char c) { return std::isalnum(c) == 0; });
      if (!matches({heading.begin(), end}, wanted)) continue;
      refuse(source_, fmt::format("the heading {} ends in no known unit; end it in {}, rename it, "
                                  "or name the headings to read with `columns`",
                                  quote(heading), usual_units(wanted.measure)));
    }
  }

  std::string source_;
  std::vector<std::string_view> headings_;
  std::vector<std::string_view> units_;
};

/// A wanted column that the file has.
struct Found {
  std::size_t wanted = 0;
  std::size_t column = 0;
  double unit = 1;
};

void read_row(const CsvRow& row, const std::vector<Found>& found, DecimalMark& mark, Sheet& sheet) {
  for (const auto& [wanted, column, unit] : found) {
    const std::string_view cell = column < row.cells.size() ? row.cells[column] : "";
    const double value = number_in(cell).value_or(NAN) * unit;
    if (!std::isfinite(value)) {
      refuse(sheet.source(sheet.lines.size() - 1),
             fmt::format("the cell under {} is {}; write a plain number, or delete the row",
                         quote(sheet.headings[wanted]), cell.empty() ? "empty" : quote(cell)));
    }
    mark.note(cell, row.line);
    sheet.columns[wanted].push_back(value);
  }
}

}  // namespace

std::string Sheet::source(std::size_t row) const {
  return fmt::format("{}:{}", file, lines.at(row));
}

Sheet read_sheet(const std::filesystem::path& path, const std::vector<Wanted>& wanted,
                 std::size_t most_rows) {
  Sheet sheet{.file = path.string()};
  sheet.columns.resize(wanted.size());
  sheet.headings.resize(wanted.size());
  const std::string text = read_csv_text(path);
  auto [headings, rows] = read_head(sheet.file, text, wanted.front());
  const std::string head_source = fmt::format("{}:{}", sheet.file, headings.line);

  CsvRow row;
  const auto next_row = [&rows = rows, &row] {
    while (rows.next(row) && (row.cells.front() == "#" || row.cells.front().starts_with("# "))) {
    }
  };
  next_row();
  const bool has_units = count_numbers(row) == 0;
  const Columns columns(head_source, headings, has_units ? row : CsvRow{});
  if (has_units) next_row();

  std::vector<Found> found;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (const std::optional<std::size_t> column = columns.find(wanted[i])) {
      found.push_back({i, *column, columns.unit(*column, wanted[i].measure)});
      sheet.headings[i] = headings.cells[*column];
    }
  }

  DecimalMark mark(sheet.file, rows.separator());
  const std::size_t width = headings.cells.size();
  for (; !row.cells.empty() && sheet.lines.size() < most_rows; next_row()) {
    sheet.lines.push_back(row.line);
    // Either way the cells may not lie under their headings.
    if (row.cells.size() > width || (rows.separator() == ' ' && row.cells.size() < width)) {
      refuse(sheet.source(sheet.lines.size() - 1),
             fmt::format("the row has {} cells under {} headings; give each column a heading, and "
                         "separate the cells with semicolons if numbers have decimal commas",
                         row.cells.size(), width));
    }
    read_row(row, found, mark, sheet);
  }
  if (sheet.lines.empty()) refuse(head_source, "no numbers follow the headings; add rows");
  mark.check();
  return sheet;
}

}  // namespace riada
