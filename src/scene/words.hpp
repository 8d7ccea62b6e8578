#pragma once

#include <array>
#include <string_view>

#include "riada/scene.hpp"

// What a scene file calls each enumerator, in the order of its enum.
namespace riada {

constexpr std::array<std::string_view, 3> method_words{"wcsph", "classic", "dfsph"};
constexpr std::array index_words{name_of(IndexKind::automatic), name_of(IndexKind::grid),
                                 name_of(IndexKind::hash)};
constexpr std::array<std::string_view, 2> wall_words{"no-slip", "free-slip"};
constexpr std::array<std::string_view, 5> probe_words{"height", "pressure", "velocity", "force",
                                                      "torque"};

/// Along each axis, then about each.
constexpr std::array<std::string_view, 6> axis_words{"x", "y", "z", "rx", "ry", "rz"};
constexpr std::array<std::string_view, 6> face_words{"+x", "-x", "+y", "-y", "+z", "-z"};

/// Whether a solid can move along or about `axis_words[axis]`.
constexpr bool has_axis(std::size_t axis, int dimensions) {
  return dimensions == 3 || axis < 2 || axis == 5;
}

constexpr Vector face_normal(std::size_t face) {
  Vector normal{};
  normal.at(face / 2) = face % 2 == 0 ? 1 : -1;
  return normal;
}

/// A solid's name, or else its place in the scene.
inline std::string label_of(const Scene& scene, std::size_t solid) {
  const std::string& name = scene.solids.at(solid).name;
  return name.empty() ? "solid." + std::to_string(solid) : name;
}

/// A material's name, or else one made of its number.
inline std::string material_label(const Scene& scene, std::size_t material) {
  const std::string& name = scene.material_at(material).name;
  return name.empty() ? "material_" + std::to_string(material) : name;
}

}  // namespace riada
