#include "io/csv.hpp"

#include <iconv.h>

#include <algorithm>

#include "io/input_file.hpp"

namespace riada {
namespace {

constexpr std::size_t most_bytes = std::size_t{2} << 30;
constexpr auto none = std::string_view::npos;

/// What it cannot convert ends the text with a zero byte.
std::string from_utf16(std::string bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(text.size() - room + (unread > 0 ? 1 : 0));
  return text;
}

/// Spreadsheets pad with no-break spaces too.
std::string_view unpadded(std::string_view cell) {
  constexpr std::string_view no_break = "\u00A0";
  cell = trim(cell);
  while (cell.starts_with(no_break)) cell = trim(cell.substr(no_break.size()));
  while (cell.ends_with(no_break)) cell = trim(cell.substr(0, cell.size() - no_break.size()));
  return cell;
}

}  // namespace

std::string read_csv_text(const std::filesystem::path& path) {
  std::string text = read_input(path, most_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(std::move(text));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.find('\0') != none) {
    refuse(path.string(), "the file is a workbook, or otherwise not text; save it as CSV in UTF-8");
  }
  return text;
}

bool CsvRows::next(CsvRow& row) {
  row.cells.clear();
  while (row.cells.empty() && !rest_.empty()) {
    row.line = line_;
    do {
      row.cells.push_back(unpadded(take_cell()));
    } while (take_separator());
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  }
  return !row.cells.empty();
}

std::string_view CsvRows::take_cell() {
  const bool by_blanks = separator_ == ' ';
  rest_.remove_prefix(std::min(rest_.find_first_not_of(by_blanks ? " \t" : " "), rest_.size()));
  std::size_t close = rest_.starts_with('"') ? rest_.find('"', 1) : none;
  while (close != none && rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  const auto* const end =
      std::find_if(rest_.begin() + (close == none ? 0 : close), rest_.end(), [&](char letter) {
        return letter == separator_ || letter == '\n' || letter == '\r' ||
               (by_blanks && letter == '\t');
      });
  const std::string_view cell = trim({rest_.begin(), end});
  rest_ = {end, rest_.end()};
  if (close == none) return cell;
  line_ += std::ranges::count(cell, '\n');
  return close + 1 == cell.size() ? cell.substr(1, close - 1) : cell;
}

bool CsvRows::take_separator() {
  if (rest_.empty()) return false;
  const bool ends_row = rest_.front() == '\n' || rest_.front() == '\r';
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
  if (ends_row) ++line_;
  return !ends_row;
}

}  // namespace riada
