// Places a mesh, and tells whether it is one of Riada's own shapes.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/outline.hpp"
#include "geometry/surface.hpp"
#include "import/splishsplash.hpp"
#include "riada/mesh.hpp"
#include "riada/simulation.hpp"

namespace riada::importing {
namespace {

constexpr double slack = 1e-4;        // Of a length, for rounding in a file.
constexpr double round_slack = 0.01;  // Of a radius, which the bounds of a polygon miss.
constexpr double least_fullness = 0.95;

/// The corners of its faces, as they were before `motion` turned and moved them.
std::vector<Vector> corners_before(const Mesh& mesh, const Placement& motion) {
  std::vector<Vector> corners;
  for (const Face& face : mesh.surface->solid().faces) {
    for (const Point& corner : face.corners)
      corners.push_back(vector_of(corner - point_of(motion.translate)));
  }
  for (int axis = 2; axis >= 0; --axis)
    place(corners, {.rotate = vector_of(-motion.rotate[axis] * along_axis(axis))});
  return corners;
}

/// The closed mesh before `motion`, as a box, a sphere or a cylinder that lies along the axes: if
/// its corners are on that, and its faces hold nearly all of it.
std::optional<Shape> recognized(const Mesh& mesh, const Placement& motion) {
  if (!mesh.surface->gaps().empty()) return std::nullopt;
  const std::vector<Vector> corners = corners_before(mesh, motion);
  Box bounds = no_box;
  for (const Vector& corner : corners) bounds = enclose(bounds, {corner, corner});
  const Point middle = middle_of(bounds);
  const Point half = 0.5 * sides_of(bounds);
  const double volume = volume_of(mesh, 3);
  const auto fits = [&](const Shape& shape, double fullness, double margin) {
    const Region region(shape, Scene{});
    return volume > fullness * volume_of(shape, 3) &&
           std::ranges::all_of(corners, [&](const Vector& corner) {
             return abs(region.distance(point_of(corner))) < margin;
           });
  };
  if (fits(bounds, 1 - slack, slack * length(half))) return bounds;
  const Sphere sphere{vector_of(middle), longest_side(bounds) / 2};
  if (fits(sphere, least_fullness, round_slack * sphere.radius)) return sphere;
  for (int axis = 0; axis < 3; ++axis) {
    const Point arm = half[axis] * along_axis(axis);
    const Cylinder cylinder{vector_of(middle - arm), vector_of(middle + arm),
                            std::max(half[(axis + 1) % 3], half[(axis + 2) % 3])};
    if (fits(cylinder, least_fullness, round_slack * cylinder.radius)) return cylinder;
  }
  return std::nullopt;
}

/// None for a box that ends up askew.
std::optional<Shape> moved(const Shape& shape, const Placement& motion) {
  const auto carry = [&](Vector point) {
    place({&point, 1}, motion);
    return point;
  };
  if (const auto* ball = std::get_if<Sphere>(&shape))
    return Sphere{carry(ball->center), ball->radius};
  if (const auto* rod = std::get_if<Cylinder>(&shape))
    return Cylinder{carry(rod->from), carry(rod->to), rod->radius};
  Box bounds = no_box;
  for (const Vector& corner : triangles_of(shape, 3).vertices)
    bounds = enclose(bounds, box_at(point_of(carry(corner))));
  if (volume_of(bounds, 3) > (1 + slack) * volume_of(shape, 3)) return std::nullopt;
  return bounds;
}

/// Its cut at z = 0, if that is a rectangle or a disc.
std::optional<Shape> flattened(const Shape& shape) {
  const Box bounds = bounds_of(shape, 3);
  if (bounds.min[2] >= 0 || bounds.max[2] <= 0) return std::nullopt;
  if (const auto* ball = std::get_if<Sphere>(&shape)) {
    const auto [x, y, z] = ball->center;
    return Sphere{{x, y, 0}, std::sqrt(ball->radius * ball->radius - z * z)};
  }
  if (const auto* rod = std::get_if<Cylinder>(&shape)) {
    const auto [x, y, z] = rod->from;
    if (std::hypot(rod->to[0] - x, rod->to[1] - y) > slack * rod->radius) return std::nullopt;
    return Sphere{{x, y, 0}, rod->radius};
  }
  return Box{{bounds.min[0], bounds.min[1], 0}, {bounds.max[0], bounds.max[1], 0}};
}

}  // namespace

Placement placement_of(const Node& entry, const Setting& setting, const Point& axis) {
  const double angle = entry["rotationAngle"].number(0);
  const Point given = entry["rotationAxis"].vector(axis);
  if (angle != 0 && length(given) == 0) entry["rotationAxis"].reject("a vector that is not zero");
  const double w = std::cos(angle / 2);
  const auto [x, y, z] =
      vector_of(angle == 0 ? Point{} : std::sin(angle / 2) * direction_of(given));
  // In 3D a quarter turn about x follows, which takes y to z.
  constexpr double c = std::numbers::sqrt2 / 2;
  Pose pose;
  pose.rotation = {w, x, y, z};
  if (setting.dimensions == 3) pose.rotation = {c * (w - x), c * (x + w), c * (y - z), c * (z + y)};
  const Point scale = entry["scale"].vector({{1, 1, 1}});
  if (scale[0] * scale[1] * scale[2] == 0) entry["scale"].reject("three factors that are not zero");
  return {.scale = vector_of(scale),
          .rotate = pose.angles(),
          .translate = vector_of(setting.upright(entry["translation"].vector()))};
}

Shape shape_of(const Node& name, const Placement& placement, int dimensions) {
  const std::filesystem::path file = name.file();
  const Placement motion{.rotate = placement.rotate, .translate = placement.translate};
  const Mesh mesh = load_mesh(file, placement);
  std::optional<Shape> simple = recognized(mesh, motion);
  if (simple) simple = moved(*simple, motion);
  if (simple && dimensions == 2) simple = flattened(*simple);
  return simple ? *simple : dimensions == 3 ? mesh : load_mesh(file, placement, dimensions);
}

}  // namespace riada::importing
