#include "io/ply_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/input_file.hpp"
#include "io/scalars.hpp"

namespace riada {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 30;

struct Property {
  std::string name;
  Scalar type;
  std::optional<Scalar> length;  ///< Of a list.
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties;
};

class PlyFile {
 public:
  explicit PlyFile(const std::filesystem::path& path)
      : name_(path.string()), bytes_(read_input(path, most_bytes)), rest_(bytes_) {}

  std::vector<Element> take_header() {
    if (!take_line().ends_with("ply")) fail("the file does not begin with \"ply\"");
    std::vector<Element> elements;
    for (std::string_view line; (line = take_line()) != "end_header";) {
      const std::string_view keyword = take_word(line);
      if (keyword == "format") {
        format_ = take_word(line);
      } else if (keyword == "element") {
        const std::string_view name = take_word(line);
        elements.push_back({std::string(name), count_of(to_number(take_word(line)))});
      } else if (keyword == "property" && !elements.empty()) {
        elements.back().properties.push_back(read_property(line));
      }
    }
    if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian") {
      fail(fmt::format("its format {} is unknown", quote(format_)));
    }
    return elements;
  }

  /// Of a list, only the length.
  double take(const Property& property) {
    if (!property.length) return take(property.type);
    const std::size_t length = count_of(take(*property.length));
    for (std::size_t i = 0; i < length; ++i) take(property.type);
    return static_cast<double>(length);
  }

 private:
  /// In text, it blames the line that was read last.
  [[noreturn]] void fail(std::string_view fault) const {
    const auto line = 1 + std::count(bytes_.data(), rest_.data(), '\n');
    refuse(format_ == "ascii" ? fmt::format("{}:{}", name_, line) : name_,
           fmt::format("{}; write it again, as PLY", fault));
  }

  std::string_view take_line() {
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) fail("the file has no whole header");
    const std::string_view line = trim(rest_.substr(0, end));
    rest_.remove_prefix(end + 1);
    return line;
  }

  [[nodiscard]] std::size_t count_of(std::optional<double> number) const {
    const double count = number.value_or(NAN);
    if (!(count >= 0 && count <= static_cast<double>(rest_.size())) || count != std::floor(count)) {
      fail("the file is cut short, or a count in it is wrong");
    }
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] Property read_property(std::string_view words) const {
    const auto take_type = [&] {
      const std::string_view name = take_word(words);
      if (const std::optional<Scalar> type = find_scalar(name)) return *type;
      fail(fmt::format("the type {} is unknown", quote(name)));
    };
    Property property;
    if (trim(words).starts_with("list")) {
      take_word(words);
      property.length = take_type();
    }
    property.type = take_type();
    property.name = take_word(words);
    return property;
  }

  double take(const Scalar& type) {
    if (format_ == "ascii") {
      const std::string_view word = take_word(rest_);
      if (const std::optional<double> number = to_number(word)) return *number;
      fail(word.empty() ? "the file is cut short" : quote(word) + " is not a number");
    }
    if (rest_.size() < type.size) fail("the file is cut short");
    const double number = type.read(rest_.data(), format_ == "binary_big_endian");
    rest_.remove_prefix(type.size);
    return number;
  }

  std::string name_;
  std::string bytes_;
  std::string_view rest_;
  std::string_view format_;
};

}  // namespace

std::map<std::string, std::vector<double>> read_ply_vertices(const std::filesystem::path& path) {
  PlyFile file(path);
  std::map<std::string, std::vector<double>> named;
  for (const auto& [name, count, properties] : file.take_header()) {
    std::vector<std::vector<double>> columns(properties.size());
    for (std::size_t i = 0; i < count * columns.size(); ++i) {
      columns[i % columns.size()].push_back(file.take(properties[i % columns.size()]));
    }
    if (name != "vertex") continue;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      named.emplace(properties[i].name, std::move(columns[i]));
    }
    break;
  }
  return named;
}

}  // namespace riada
