#include "scene/obj_ending.hpp"

#include <algorithm>
#include <vector>

#include "io/input_file.hpp"

namespace riada {
namespace {

/// A corner is "vertex/texture/normal", and all of a face have as many parts.
bool is_whole_face(std::string_view corners) {
  const auto parts = [](std::string_view corner) { return std::ranges::count(corner, '/'); };
  std::vector<std::string_view> words;
  while (!trim(corners).empty() && !trim(corners).starts_with('#'))
    words.push_back(take_word(corners));
  return words.size() >= 3 && parts(words.back()) == parts(words.front()) &&
         (!words.back().ends_with('/') || words.front().ends_with('/'));
}

}  // namespace

ObjEnding ending_of_obj(std::string_view text) {
  if (trim(text.substr(text.find_last_of("\r\n") + 1)).empty()) return ObjEnding::whole;
  std::vector<bool> used;
  std::size_t before_last_face = 0;
  while (!(text = trim(text)).empty()) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    const std::string_view keyword = take_word(line);
    if (keyword == "v") used.push_back(false);
    if (keyword != "f" && keyword != "l" && keyword != "p") continue;
    if (keyword == "f" && text.empty() && !is_whole_face(line)) return ObjEnding::cut;
    before_last_face = used.size();
    const auto count = static_cast<double>(used.size());
    for (std::string_view corner; !(corner = take_word(line)).empty();) {
      const double number = to_number(corner.substr(0, corner.find('/'))).value_or(0);
      const double vertex = number < 0 ? count + number : number - 1;
      if (vertex >= 0 && vertex < count) used[static_cast<std::size_t>(vertex)] = true;
    }
  }
  if (used.size() > before_last_face) return ObjEnding::cut;
  return std::ranges::count(used, false) > 0 ? ObjEnding::suspect : ObjEnding::whole;
}

}  // namespace riada
