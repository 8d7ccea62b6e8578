#include "scene/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/input_file.hpp"
#include "riada/error.hpp"
#include "scene/document.hpp"

namespace riada {
namespace {

/// From 0 to 1: the share of letters in the longest common subsequence. Unlike edit distance,
/// it finds "kinematic_viscosity" nearer to "viscosity" than "density" is.
double similarity(std::string_view typed, std::string_view valid) {
  std::vector<int> common(valid.size() + 1);
  for (const unsigned char letter : typed) {
    int diagonal = 0;
    for (std::size_t i = 0; i < valid.size(); ++i) {
      const int matched = diagonal + (std::tolower(letter) == valid[i] ? 1 : 0);
      diagonal = common[i + 1];
      common[i + 1] = std::max({matched, diagonal, common[i]});
    }
  }
  return 2.0 * common.back() / static_cast<double>(typed.size() + valid.size());
}

std::string describe(toml::node_view<const toml::node> value) {
  if (!value) return "missing";
  if (value.is_table()) return "a table";
  if (const auto* list = value.as_array()) return fmt::format("a list of {}", list->size());
  if (const auto* text = value.as_string()) return "the text " + quote(text->get());
  if (const auto* flag = value.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* whole = value.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::to_string(real->get());
  return "a date or a time";
}

}  // namespace

std::string Range::text() const {
  return fmt::format("a number from {:g} to {:g}{}{}", min, max, unit.empty() ? "" : " ", unit);
}

Entry Entry::child(const toml::node* node, std::string_view step) const {
  return {node, node != nullptr ? *node : *nearest_,
          fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", step)};
}

Entry Entry::operator[](std::string_view key) const { return child(view()[key].node(), key); }

std::vector<Entry> Entry::items() const {
  std::vector<Entry> items;
  if (const toml::array* list = view().as_array()) {
    for (const toml::node& item : *list)
      items.push_back(child(&item, fmt::to_string(items.size())));
  }
  return items;
}

Entry Entry::with_keys(const Words& valid) const {
  if (*this && !view().is_table()) {
    reject(
        fmt::format("one table, with keys among {}", fmt::join(valid.begin(), valid.end(), ", ")));
  }
  for (const std::string& key : keys()) {
    if (std::ranges::find(valid, key) != valid.end()) continue;
    const std::string_view nearest = *std::ranges::max_element(
        valid, {}, [&](std::string_view word) { return similarity(key, word); });
    throw InputError(fmt::format("{}: unknown key {}{}; the nearest is \"{}\" (valid here: {})",
                                 (*this)[key].source(), quote(key),
                                 path_.empty() ? "" : " in " + path_, nearest,
                                 fmt::join(valid.begin(), valid.end(), ", ")));
  }
  return *this;
}

std::vector<std::string> Entry::keys() const {
  if (!*this) return {};
  if (!view().is_table()) reject(fmt::format("a table, such as [{}.name]", path_));
  std::vector<std::string> keys;
  for (const auto& [key, value] : *view().as_table()) keys.emplace_back(key.str());
  return keys;
}

std::vector<Entry> Entry::blocks() const {
  if (*this && !view().is_array()) {
    reject(is_setting(node_->source())
               ? fmt::format("the index of a block after it, as in {}.0", path_)
               : fmt::format("[[{}]], in double brackets, above each block", path_));
  }
  return items();
}

std::vector<Entry> Entry::components(int dimensions) const {
  std::vector<Entry> components = items();
  if (std::ssize(components) != dimensions) {
    reject(fmt::format("{}, since dimensions = {}", dimensions == 2 ? "[x, y]" : "[x, y, z]",
                       dimensions));
  }
  return components;
}

bool Entry::flag() const {
  if (!view().is_boolean()) reject("true or false");
  return view().value_or(false);
}

double Entry::number(const Range& range) const {
  const auto value = view().value<double>();
  if (!value || !range.holds(*value)) reject(range.text());
  return *value;
}

std::optional<double> Entry::optional_number(const Range& range) const {
  return *this ? std::optional(number(range)) : std::nullopt;
}

Vector Entry::vector(int dimensions, const Range& range) const {
  Vector vector{};
  std::ranges::transform(components(dimensions), vector.begin(),
                         [&](const Entry& component) { return component.number(range); });
  return vector;
}

Vector Entry::optional_vector(int dimensions, const Range& range) const {
  return *this ? vector(dimensions, range) : Vector{};
}

Vector Entry::optional_turn(int dimensions, const Range& range) const {
  if (dimensions == 3) return optional_vector(dimensions, range);
  if (is_list()) reject("one number, about z, since dimensions = 2");
  return {0, 0, optional_number(range).value_or(0)};
}

Vector Entry::direction(int dimensions) const {
  const auto [x, y, z] = vector(dimensions, {-1e30, 1e30});
  const double length = std::hypot(x, y, z);
  if (length < 1e-30) fail("is zero; give it a length");
  // Dividing again could change the last bit of a resolved scene.
  if (std::abs(length - 1) < 1e-12) return {x, y, z};
  return {x / length, y / length, z / length};
}

std::vector<Vector> Entry::vectors(int dimensions, const Range& range) const {
  std::vector<Vector> vectors;
  for (const Entry& item : items()) vectors.push_back(item.vector(dimensions, range));
  if (vectors.empty()) reject(dimensions == 2 ? "a list of [x, y]" : "a list of [x, y, z]");
  return vectors;
}

std::string Entry::name() const {
  const auto is_control = [](unsigned char letter) { return letter < ' '; };
  std::string name = view().value_or(std::string());
  if (name.empty() || std::ranges::any_of(name, is_control)) {
    reject("a name in quotes, on one line");
  }
  return name;
}

std::size_t Entry::position_among(std::span<const std::string_view> words) const {
  if (!*this) return 0;
  const auto found = std::ranges::find(words, view().value_or(std::string_view()));
  if (found == words.end())
    reject(fmt::format("\"{}\"", fmt::join(words.begin(), words.end(), "\" or \"")));
  return static_cast<std::size_t>(found - words.begin());
}

std::string Entry::source() const { return source_of(nearest_->source()); }

void Entry::fail(std::string_view complaint) const { fail_beside(*this, complaint); }

void Entry::fail_beside(const Entry& other, std::string_view complaint) const {
  const Entry& culprit = is_setting(other.nearest_->source()) ? other : *this;
  throw InputError(fmt::format("{}: {} {}", culprit.source(), path_, complaint));
}

void Entry::reject(std::string_view wanted) const {
  fail(fmt::format("is {}; write {}", describe(view()), wanted));
}

}  // namespace riada
