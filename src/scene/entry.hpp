#pragma once

#include <toml++/toml.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "riada/options.hpp"
#include "scene/limits.hpp"

namespace riada {

using Words = std::vector<std::string_view>;

/// A place in a TOML tree, which may be empty. Each getter returns a checked value, or throws an
/// InputError that says where the entry is, what it holds and what to write instead.
class Entry {
 public:
  /// The top level of `document`, which must outlive every entry.
  explicit Entry(const toml::table& document) : Entry(&document, document, "") {}

  explicit operator bool() const { return node_ != nullptr; }
  Entry operator[](std::string_view key) const;

  /// This entry, once it is known to be absent or a table that has no other keys than these.
  [[nodiscard]] Entry with_keys(const Words& valid) const;
  /// The keys of a table whose keys the user chooses. None if it is absent.
  [[nodiscard]] std::vector<std::string> keys() const;
  /// The tables of a `[[list]]`. None if it is absent.
  [[nodiscard]] std::vector<Entry> blocks() const;
  /// The items of a list. None if it is anything else.
  [[nodiscard]] std::vector<Entry> items() const;
  /// The items of a list that has one for each axis.
  [[nodiscard]] std::vector<Entry> components(int dimensions) const;

  [[nodiscard]] bool is_list() const { return view().is_array(); }
  [[nodiscard]] bool is_text() const { return view().is_string(); }
  [[nodiscard]] bool is_table() const { return view().is_table(); }
  [[nodiscard]] bool equals(double number) const { return view().value<double>() == number; }
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(const Range& range) const;
  [[nodiscard]] std::optional<double> optional_number(const Range& range) const;
  [[nodiscard]] Vector vector(int dimensions, const Range& range) const;
  /// Zero if it is absent.
  [[nodiscard]] Vector optional_vector(int dimensions, const Range& range) const;
  /// About x, y and z, or in 2D one number, about z. Zero if it is absent.
  [[nodiscard]] Vector optional_turn(int dimensions, const Range& range) const;
  /// A unit vector along the one that is given.
  [[nodiscard]] Vector direction(int dimensions) const;
  /// A list of vectors that is not empty.
  [[nodiscard]] std::vector<Vector> vectors(int dimensions, const Range& range) const;
  /// One line of text, not empty.
  [[nodiscard]] std::string name() const;

  /// The enumerator at the position of this word among `words`. The first if it is absent.
  template <class Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> words) const {
    return static_cast<Enum>(position_among(words));
  }

  /// Such as "fluid.0.box".
  [[nodiscard]] const std::string& path() const { return path_; }
  /// "file:line" or "--set KEY". For an absent entry, that of the table that lacks it.
  [[nodiscard]] std::string source() const;
  /// Throws "SOURCE: PATH `complaint`".
  [[noreturn]] void fail(std::string_view complaint) const;
  /// The same for a value that conflicts with `other`, which takes the blame if a setting wrote it.
  [[noreturn]] void fail_beside(const Entry& other, std::string_view complaint) const;
  /// Throws "SOURCE: PATH is VALUE; write `wanted`".
  [[noreturn]] void reject(std::string_view wanted) const;

 private:
  Entry(const toml::node* node, const toml::node& nearest, std::string path)
      : node_(node), nearest_(&nearest), path_(std::move(path)) {}

  [[nodiscard]] Entry child(const toml::node* node, std::string_view step) const;
  [[nodiscard]] std::size_t position_among(std::span<const std::string_view> words) const;

  [[nodiscard]] toml::node_view<const toml::node> view() const { return toml::node_view(node_); }

  const toml::node* node_;     ///< Null if absent.
  const toml::node* nearest_;  ///< This node, or else its closest ancestor that exists.
  std::string path_;
};

}  // namespace riada
