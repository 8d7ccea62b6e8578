#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "geometry/point.hpp"

namespace riada::importing {

/// A place in a JSON file, which may be empty. Each getter returns a checked value, or its argument
/// `otherwise` if the place is empty, or throws an InputError that says what to write instead.
class Node {
 public:
  /// The top level of a file.
  static Node read(const std::filesystem::path& file);

  explicit operator bool() const { return value_ != nullptr; }
  /// Such as "RigidBodies[0].scale".
  [[nodiscard]] const std::string& path() const { return path_; }

  Node operator[](const std::string& key) const;
  /// An empty place, which gives the default for everything.
  [[nodiscard]] Node nowhere() const { return {document_, nullptr, ""}; }
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] std::vector<Node> items() const;

  [[nodiscard]] double number(double otherwise, double min = -1e9, double max = 1e9) const;
  /// A whole number from 0 to `count` - 1.
  [[nodiscard]] std::size_t choice(std::size_t otherwise, std::size_t count) const;
  /// False if it is empty. It may be written as a number.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text(const std::string& otherwise = "") const;
  [[nodiscard]] Point vector(const Point& otherwise = {}) const;
  /// The file that it names, which is there. The name starts at the JSON file's folder.
  [[nodiscard]] std::filesystem::path file() const;
  /// All that `file` has returned, anywhere in this JSON file.
  [[nodiscard]] const std::vector<std::filesystem::path>& files_found() const;

  /// The paths of the keys below this place that no one has asked for, but for the harmless.
  [[nodiscard]] std::vector<std::string> unread(bool (*harmless)(std::string_view key)) const;

  /// Throws the InputError "FILE: PATH `complaint`".
  [[noreturn]] void fail(std::string_view complaint) const;
  /// Throws the InputError "FILE: PATH is VALUE; write `wanted`".
  [[noreturn]] void reject(std::string_view wanted) const;

 private:
  struct Document;

  Node(std::shared_ptr<Document> document, const nlohmann::json* value, std::string path);

  std::shared_ptr<Document> document_;
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace riada::importing
