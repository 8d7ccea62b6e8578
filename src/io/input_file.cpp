#include "io/input_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "riada/error.hpp"

namespace riada {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()) {
  std::error_code error;
  left_ = std::filesystem::file_size(path, error);
  if (error) fail(error);
  stream_.open(path, std::ios::binary);
}

void InputFile::read(void* bytes, std::size_t count) {
  if (!stream_.read(static_cast<char*>(bytes), static_cast<std::streamsize>(count))) {
    fail({errno != 0 ? errno : EIO, std::generic_category()});
  }
  left_ -= count;
}

void InputFile::skip(std::size_t count) {
  stream_.seekg(static_cast<std::streamoff>(count), std::ios::cur);
  left_ -= count;
}

void InputFile::fail(const std::error_code& error) const {
  refuse(name_, fmt::format("{}; give a file that you can read", error.message()));
}

std::string read_input(const std::filesystem::path& path, std::size_t most) {
  InputFile file(path);
  if (file.left() > most) {
    refuse(path.string(),
           fmt::format("the file is larger than {} MiB; give a smaller one", most >> 20));
  }
  std::string bytes(file.left(), '\0');
  file.read(bytes.data(), bytes.size());
  return bytes;
}

void refuse(std::string_view source, std::string_view complaint) {
  throw InputError(fmt::format("{}: {}", source, complaint));
}

std::string quote(std::string_view text) {
  return fmt::format("{:?}", fmt::format("{:.60}", text));
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string_view take_word(std::string_view& text) {
  const auto* const start = std::ranges::find_if_not(text, is_blank);
  const auto* const stop = std::find_if(start, text.end(), is_blank);
  text = {stop, text.end()};
  return {start, stop};
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return stop == end && error == std::errc{} ? std::optional(number) : std::nullopt;
}

}  // namespace riada
