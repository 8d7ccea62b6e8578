#include "scene/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <sstream>
#include <utility>

#include "io/input_file.hpp"

namespace riada {
namespace {

constexpr std::string_view setting_prefix = "--set ";

/// toml++ bounds the depth of brackets but not of dotted keys, and would overflow the stack.
/// Returns the number of the first line that could hold such a key.
std::optional<int> find_deep_line(std::string_view text) {
  constexpr int max_dots = 256;
  int line = 1;
  int dots = 0;
  bool listed = false;  // A number in a list may have one dot that does not count.
  unsigned char last = 0;
  for (const char letter : text) {
    if (letter == '.') {
      const bool decimal = std::exchange(listed, false) && std::isdigit(last) != 0;
      if (!decimal && ++dots > max_dots) return line;
    }
    if (letter == ',') listed = true;
    last = letter;
    if (letter == '\n') {
      ++line;
      dots = 0;
    }
  }
  return std::nullopt;
}

toml::table parse_file(std::string_view text, const std::string& name) {
  if (text.size() > max_scene_bytes) {
    refuse(name, fmt::format("the file is larger than {} MiB; give a scene file, in TOML",
                             max_scene_bytes >> 20));
  }
  if (text.find('\0') != std::string_view::npos) {
    refuse(name, "the file is UTF-16 or binary; save the scene as UTF-8 text");
  }
  if (const auto line = find_deep_line(text)) {
    refuse(fmt::format("{}:{}", name, *line),
           "too many dots on one line; split it, or nest its keys less deeply");
  }
  try {
    return toml::parse(text, std::string_view(name));
  } catch (const toml::parse_error& error) {
    refuse(source_of(error.source()),
           fmt::format("{}; a scene must be valid TOML, saved as UTF-8", error.description()));
  }
}

/// The steps of `fluid.0.velocity` or `fluid[0].velocity`.
std::vector<std::string> split_key(std::string key) {
  std::erase(key, ']');
  std::ranges::replace(key, '[', '.');
  std::istringstream stream(key + '.');
  std::vector<std::string> steps;
  for (std::string step; std::getline(stream, step, '.');) steps.push_back(step);
  return steps;
}

std::optional<std::size_t> as_index(std::string_view step) {
  std::size_t index = 0;
  const char* const end = step.data() + step.size();
  const auto [stop, error] = std::from_chars(step.data(), end, index);
  return stop == end && error == std::errc{} ? std::optional(index) : std::nullopt;
}

/// A table whose one key, "value", holds `text`. Only the parser can give a node its source.
toml::table parse_value(std::string_view text, std::string_view source) {
  const bool bare = text.find_first_of("[]{}\"'\n") == std::string_view::npos;
  try {
    toml::table parsed = toml::parse(fmt::format("value = {}", text), source);
    if (parsed.size() > 1) refuse(source, "this is more than one value; give each its own --set");
    return parsed;
  } catch (const toml::parse_error& error) {
    if (bare) return parse_value(fmt::format("'{}'", text), source);
    refuse(source,
           fmt::format("{}; write the value as in TOML, such as [1, 0, 0]", error.description()));
  }
}

toml::node* find_child(toml::node& parent, const std::string& step) {
  if (toml::table* table = parent.as_table()) return table->get(step);
  const auto index = as_index(step);
  return parent.is_array() && index ? parent.as_array()->get(*index) : nullptr;
}

/// Adds or replaces a child. An array grows by the index one past its end.
toml::node& put_child(toml::node& parent, const std::string& step, std::string_view text,
                      std::string_view source) {
  toml::table parsed = parse_value(text, source);
  toml::node& value = parsed.at("value");
  if (toml::table* table = parent.as_table()) {
    return table->insert_or_assign(step, std::move(value)).first->second;
  }
  toml::array* array = parent.as_array();
  if (array == nullptr) {
    refuse(source, fmt::format("\"{}\" follows a plain value; end the key before it", step));
  }
  const auto index = as_index(step);
  if (!index || *index > array->size()) {
    refuse(source,
           fmt::format("the list has no entry \"{}\"; count from 0, or add an entry with {}", step,
                       array->size()));
  }
  const auto place = array->cbegin() + static_cast<std::ptrdiff_t>(*index);
  return *array->insert(place == array->cend() ? place : array->erase(place), std::move(value));
}

void apply_setting(toml::table& document, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  const std::string key(trim(setting.substr(0, equals)));
  const std::string source = fmt::format("{}{}", setting_prefix, key);
  if (find_deep_line(setting)) refuse(source, "too many dots; put this in the scene file");
  const std::vector<std::string> steps = split_key(key);
  if (equals == std::string_view::npos || std::ranges::count(steps, "") > 0) {
    refuse(source, "this is not KEY=VALUE; write it like solver.method=classic");
  }

  toml::node* parent = &document;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    toml::node* child = find_child(*parent, steps[i]);
    const std::string_view empty = as_index(steps[i + 1]) ? "[]" : "{}";
    parent = child != nullptr ? child : &put_child(*parent, steps[i], empty, source);
  }
  put_child(*parent, steps.back(), trim(setting.substr(equals + 1)), source);
}

}  // namespace

toml::table read_document(std::string_view text, const std::string& name,
                          const std::vector<std::string>& settings) {
  toml::table document = parse_file(text, name);
  for (const std::string& setting : settings) apply_setting(document, setting);
  return document;
}

bool is_setting(const toml::source_region& region) {
  return region.path && region.path->starts_with(setting_prefix);
}

std::string source_of(const toml::source_region& region) {
  if (!region.path) return "scene";
  return is_setting(region) ? *region.path : fmt::format("{}:{}", *region.path, region.begin.line);
}

}  // namespace riada
