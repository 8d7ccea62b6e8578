#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

// What the readers of users' files have in common.
namespace riada {

/// Throws InputError if it is no plain file, or cannot be read.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// How many bytes are still to be read.
  [[nodiscard]] std::size_t left() const { return left_; }

  void read(void* bytes, std::size_t count);
  void skip(std::size_t count);

 private:
  [[noreturn]] void fail(const std::error_code& error) const;

  std::string name_;
  std::size_t left_ = 0;
  std::ifstream stream_;
};

/// All its bytes. Throws InputError, also if they are more than `most`.
std::string read_input(const std::filesystem::path& path, std::size_t most);

/// Throws the InputError "SOURCE: `complaint`".
[[noreturn]] void refuse(std::string_view source, std::string_view complaint);

/// A user's text, made fit for a one-line message.
std::string quote(std::string_view text);

/// Without the blanks at its ends.
std::string_view trim(std::string_view text);

/// Of ASCII letters only.
std::string lower_case(std::string_view text);

/// Removes the next run of letters that are not blank from `text`. Empty at the end.
std::string_view take_word(std::string_view& text);

/// None unless the whole text is one number, with a decimal point if any.
std::optional<double> to_number(std::string_view text);

}  // namespace riada
