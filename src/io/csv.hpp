#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// From the bytes of a CSV file to its cells. sheet.hpp gives them their meaning.
namespace riada {

/// The file's text in UTF-8, without a byte-order mark. Throws InputError.
std::string read_csv_text(const std::filesystem::path& path);

struct CsvRow {
  std::size_t line = 0;
  std::vector<std::string_view> cells;  ///< Without quotes and blanks. The last is not empty.
};

/// Splits as RFC 4180 does, but at any separator and any kind of line end.
class CsvRows {
 public:
  /// `text` must outlive the rows. A space as the separator stands for any run of blanks.
  CsvRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Reads the next row that is not empty. False at the end.
  bool next(CsvRow& row);

  [[nodiscard]] char separator() const { return separator_; }

 private:
  std::string_view take_cell();
  /// Passes what ends a cell, and says whether the row goes on.
  bool take_separator();

  std::string_view rest_;
  char separator_;
  std::size_t line_ = 1;
};

}  // namespace riada
