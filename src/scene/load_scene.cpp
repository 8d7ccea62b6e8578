// Finds the text of a scene: in a file, or among the examples built into the program.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <system_error>

#include "riada/error.hpp"
#include "scene/document.hpp"
#include "scene/reading.hpp"

namespace riada {
namespace {

const std::map<std::string_view, std::string_view>& examples() {
  static const std::map<std::string_view, std::string_view> text_by_name{
#include "examples.inc"
  };
  return text_by_name;
}

/// Stops one byte past the limit: enough to refuse a file of any size, or an endless pipe.
std::string read_file(const std::string& path) {
  std::string text(max_scene_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), std::ssize(text));
  if (!file && !file.eof()) {
    throw InputError(fmt::format("{}: {}; give a scene file that you can read", path,
                                 std::generic_category().message(errno)));
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

}  // namespace

Scene load_scene(const std::string& file_or_example, const std::vector<std::string>& settings) {
  using std::filesystem::file_type;
  std::error_code reported_on_reading;
  const file_type type = std::filesystem::status(file_or_example, reported_on_reading).type();

  const auto example = examples().find(file_or_example);
  if (example != examples().end() && type != file_type::regular) {
    return parse_scene(example->second, fmt::format("examples/{}.toml", example->first), settings);
  }
  if (type == file_type::not_found || type == file_type::directory) {
    throw InputError(
        fmt::format("{}: {}; give a scene file or one of the examples: {}", file_or_example,
                    type == file_type::directory ? "this is a folder" : "no such file or example",
                    fmt::join(example_names(), ", ")));
  }
  return read_scene(read_document(read_file(file_or_example), file_or_example, settings),
                    {.folder = std::filesystem::path(file_or_example).parent_path()});
}

std::vector<std::string> example_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : examples()) names.emplace_back(name);
  return names;
}

}  // namespace riada
