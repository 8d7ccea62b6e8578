#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace riada {

using Polygon = std::vector<Point>;

struct Plane {
  Point normal;  ///< A unit vector.
  Point foot;    ///< Any point of it.

  [[nodiscard]] double height(const Point& point) const { return dot(normal, point - foot); }
};

/// A triangle of a mesh. From its front, the corners run anticlockwise.
struct Face {
  std::array<Point, 3> corners;
  std::uint32_t patch = 0;  ///< Faces that hang together edge to edge.
  std::uint32_t shell = 0;  ///< Patches that enclose one space.
  bool sheet = false;       ///< It has no inside behind it.

  /// The normal times the area.
  [[nodiscard]] Point span() const {
    return 0.5 * cross(corners[1] - corners[0], corners[2] - corners[0]);
  }
  [[nodiscard]] Point normal() const { return direction_of(span()); }
  [[nodiscard]] double area() const { return length(span()); }
  [[nodiscard]] Point center() const { return (1.0 / 3) * (corners[0] + corners[1] + corners[2]); }
  void flip() { std::swap(corners[1], corners[2]); }

  /// How far along a line it lies, in lengths of `direction`. No line slips between two faces that
  /// share an edge.
  [[nodiscard]] std::optional<double> crossing(const Point& origin, const Point& direction) const;
};

inline Box box_around(std::span<const Point> points) {
  Box box = no_box;
  for (const Point& point : points) box = enclose(box, box_at(point));
  return box;
}

/// In 2D it is flat.
Box box_around(std::span<const Face> faces, int dimensions);

double area_of(std::span<const Face> faces);

/// The point of a convex polygon that is closest to another. `normal` may have any length.
Point closest_on(std::span<const Point> polygon, const Point& normal, const Point& point);

/// The part of a convex polygon that lies in front of a plane.
Polygon clipped(std::span<const Point> polygon, const Plane& plane);

}  // namespace riada
