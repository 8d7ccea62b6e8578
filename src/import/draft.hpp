#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "geometry/point.hpp"

namespace riada::importing {

/// A number for a scene, to the seven digits of a float.
std::string number_text(double number);
std::string vector_text(const Point& vector, int dimensions);
/// Any text, as a string or a key of TOML.
std::string string_text(std::string_view text);

/// A scene that is being written for people to read, and the list of what differs from its source.
class Draft {
 public:
  explicit Draft(std::filesystem::path source) : source_(std::move(source)) {}

  /// Adds a substitution to the list.
  void note(std::string substitution) { notes_.push_back(std::move(substitution)); }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  /// Starts a table. `origin` is the part of the source that it stands for.
  void open(std::string_view heading, const std::string& origin);
  void put(std::string_view key, std::string_view value);
  void put(std::string_view key, double value) { put(key, number_text(value)); }
  void put_shape(const Shape& shape, int dimensions);
  void put_file(std::string_view key, const std::filesystem::path& file,
                const Placement& placement);

  /// Records a file that the source names.
  void add_input(const std::filesystem::path& file) { inputs_.push_back(file); }
  /// Whether this is the source, or such a file.
  [[nodiscard]] bool depends_on(const std::filesystem::path& file) const;

  /// Throws InputError, in the source's terms, unless the scene's reader takes it.
  void check() const;

  /// The scene, for a file in `folder`.
  [[nodiscard]] std::string text(const std::filesystem::path& folder) const;

 private:
  struct Line {
    std::string origin;
    std::string text;
    std::filesystem::path file;  ///< If there is one, its path follows the text,
    std::string ending;          ///< and then this.
  };

  [[nodiscard]] std::string tables(const std::filesystem::path& folder) const;

  std::filesystem::path source_;
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::string> notes_;
  std::vector<Line> lines_;
  std::string origin_ = "Configuration";
};

}  // namespace riada::importing
