#pragma once

#include <gmock/gmock.h>

#include <numbers>

#include "geometry/outline.hpp"
#include "riada/error.hpp"
#include "riada/mesh.hpp"

namespace riada {

inline constexpr Box unit_box{{0, 0, 0}, {1, 1, 1}};

inline Scene scene_at(double spacing, int dimensions = 3) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.spacing = spacing;
  if (dimensions == 2) scene.gravity = {0, -9.81, 0};
  return scene;
}

inline Mesh meshed(const Shape& shape, const Placement& placement = {}, int dimensions = 3) {
  return make_mesh(triangles_of(shape, 3), placement, dimensions);
}

inline Triangles joined(Triangles all, const Triangles& more) {
  const auto first = static_cast<std::uint32_t>(all.vertices.size());
  all.vertices.insert(all.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (const auto& [a, b, c] : more.corners)
    all.corners.push_back({first + a, first + b, first + c});
  return all;
}

inline Triangles parts(std::initializer_list<Shape> shapes) {
  Triangles all;
  for (const Shape& shape : shapes) all = joined(all, triangles_of(shape, 3));
  return all;
}

inline Triangles inside_out(Triangles triangles) {
  for (auto& corners : triangles.corners) std::swap(corners[0], corners[1]);
  return triangles;
}

/// Without the triangles that lie where `axis` has this value.
inline Triangles without_face(Triangles triangles, int axis, double value) {
  std::erase_if(triangles.corners, [&](const auto& corners) {
    return std::ranges::all_of(corners,
                               [&](auto k) { return triangles.vertices[k][axis] == value; });
  });
  return triangles;
}

/// Turns a line of points (radius, z) about the z axis.
inline Triangles turned(const std::vector<std::array<double, 2>>& profile, std::uint32_t sides) {
  Triangles triangles;
  for (std::uint32_t row = 0; row < profile.size(); ++row) {
    for (std::uint32_t k = 0; k < sides; ++k) {
      const auto [radius, z] = profile[row];
      const double angle = 2 * std::numbers::pi * k / sides;
      triangles.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
      if (row == 0) continue;
      const std::uint32_t here = row * sides + k;
      const std::uint32_t next = row * sides + (k + 1) % sides;
      triangles.corners.push_back({here - sides, next - sides, next});
      triangles.corners.push_back({here - sides, next, here});
    }
  }
  return triangles;
}

/// 0.04 m in inner radius and 0.1 m deep, with its floor at z = 0 and walls 2 mm thick.
inline Mesh thin_cup() {
  return make_mesh(
      turned({{0, -0.002}, {0.042, -0.002}, {0.042, 0.1}, {0.04, 0.1}, {0.04, 0}, {0, 0}}, 96));
}

/// Whether a call throws an InputError that holds all these phrases.
template <class... Phrases>
auto refuses_with(Phrases... phrases) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(phrases)...));
}

}  // namespace riada
