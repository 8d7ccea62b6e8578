#include "import/draft.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

#include "io/input_file.hpp"
#include "riada/error.hpp"
#include "scene/check_scene.hpp"

namespace riada::importing {
namespace {

constexpr std::size_t line_width = 100;

std::string comment_text(std::string_view words) {
  std::string text = "# -";
  std::size_t line_start = 0;
  for (std::string_view word; !(word = take_word(words)).empty();) {
    if (text.size() - line_start + word.size() >= line_width) {
      line_start = text.size() + 1;
      text += "\n#  ";
    }
    text.append(" ").append(word);
  }
  return text + "\n";
}

/// It keeps the file's own name, which tells its format, even if that is a link.
std::string path_text(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::filesystem::path way = std::filesystem::proximate(
      std::filesystem::absolute(file).parent_path(), std::filesystem::absolute(folder));
  return string_text((way / file.filename()).lexically_normal().string());
}

}  // namespace

std::string number_text(double number) {
  return fmt::format("{:.7g}", number == 0 ? 0 : number);  // Not "-0".
}

std::string vector_text(const Point& vector, int dimensions) {
  std::vector<std::string> parts(dimensions);
  const double noise = 1e-7 * length(vector) + 1e-15;
  for (int axis = 0; axis < dimensions; ++axis)
    parts[axis] = number_text(abs(vector[axis]) < noise ? 0 : vector[axis]);
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string string_text(std::string_view text) {
  const bool escape_all = text.find('\x7F') != std::string_view::npos;  // Only TOML forbids DEL.
  return nlohmann::json(text).dump(-1, ' ', escape_all, nlohmann::json::error_handler_t::replace);
}

void Draft::open(std::string_view heading, const std::string& origin) {
  origin_ = origin;
  lines_.push_back({origin_, ""});
  lines_.push_back({origin_, fmt::format("{}  # {}", heading, origin)});
}

void Draft::put(std::string_view key, std::string_view value) {
  lines_.push_back({origin_, fmt::format("{} = {}", key, value)});
}

void Draft::put_shape(const Shape& shape, int dimensions) {
  const auto at = [&](const Vector& point) { return vector_text(point_of(point), dimensions); };
  if (const auto* box = std::get_if<Box>(&shape)) {
    put("box", fmt::format("{{ min = {}, max = {} }}", at(box->min), at(box->max)));
  } else if (const auto* ball = std::get_if<Sphere>(&shape)) {
    put("sphere",
        fmt::format("{{ center = {}, radius = {} }}", at(ball->center), number_text(ball->radius)));
  } else if (const auto* rod = std::get_if<Cylinder>(&shape)) {
    put("cylinder", fmt::format("{{ from = {}, to = {}, radius = {} }}", at(rod->from), at(rod->to),
                                number_text(rod->radius)));
  } else {
    put_file("mesh", std::get<Mesh>(shape).file, std::get<Mesh>(shape).placement);
  }
}

void Draft::put_file(std::string_view key, const std::filesystem::path& file,
                     const Placement& placement) {
  const auto& [scale, rotate, translate] = placement;
  std::string ending;
  if (scale != Placement{}.scale) {
    const bool even = scale[0] == scale[1] && scale[0] == scale[2];
    ending += ", scale = " + (even ? number_text(scale[0]) : vector_text(point_of(scale), 3));
  }
  if (rotate != Vector{}) ending += ", rotate = " + vector_text(point_of(rotate), 3);
  if (translate != Vector{}) ending += ", translate = " + vector_text(point_of(translate), 3);
  lines_.push_back({origin_, fmt::format("{} = {{ file = ", key), file, ending + " }"});
}

bool Draft::depends_on(const std::filesystem::path& file) const {
  const auto is_it = [&](const std::filesystem::path& other) {
    std::error_code missing;
    return std::filesystem::equivalent(file, other, missing);
  };
  return is_it(source_) || std::ranges::any_of(inputs_, is_it);
}

void Draft::check() const {
  const std::string name = "its scene";
  try {
    check_scene_text(tables("."), name);
  } catch (const InputError& error) {
    // The reader blames a line, of a file that no one will see.
    std::string_view message = error.what();
    std::size_t line = 0;
    if (message.starts_with(name + ":"))
      std::from_chars(message.data() + name.size() + 1, message.data() + message.size(), line);
    if (line == 0 || line > lines_.size()) refuse(source_.string(), message);
    refuse(source_.string(),
           fmt::format("{} has no counterpart in Riada{}", lines_[line - 1].origin,
                       message.substr(message.find(": "))));
  }
}

std::string Draft::tables(const std::filesystem::path& folder) const {
  std::string text;
  for (const Line& line : lines_)
    text +=
        line.text + (line.file.empty() ? "" : path_text(line.file, folder)) + line.ending + "\n";
  return text;
}

std::string Draft::text(const std::filesystem::path& folder) const {
  std::string text = fmt::format("# Imported from {}, with these substitutions:\n",
                                 string_text(source_.filename().string()));
  for (const std::string& note : notes_) text += comment_text(note);
  return text + "\n" + tables(folder);
}

}  // namespace riada::importing
