#include "geometry/outline.hpp"

#include <map>
#include <numbers>

#include "geometry/shells.hpp"
#include "geometry/surface.hpp"
#include "geometry/weld.hpp"

namespace riada {
namespace {

constexpr int round_sides = 48;

/// Collects flat convex figures.
class Drawing {
 public:
  void add(std::span<const Point> polygon) {
    const auto first = static_cast<std::uint32_t>(triangles_.vertices.size());
    for (const Point& corner : polygon) triangles_.vertices.push_back(vector_of(corner));
    for (std::uint32_t k = 2; k < polygon.size(); ++k)
      triangles_.corners.push_back({first, first + k - 1, first + k});
  }

  /// Joins two rings. Seen from the upper one, both run anticlockwise.
  void add_wall(const Polygon& lower, const Polygon& upper) {
    for (std::size_t k = 0; k < lower.size(); ++k) {
      const std::size_t next = (k + 1) % lower.size();
      add(std::array{lower[k], lower[next], upper[next], upper[k]});
    }
  }

  void add_prism(Polygon base, const Point& height) {
    Polygon top = base;
    for (Point& corner : top) corner += height;
    add_wall(base, top);
    add(top);
    std::ranges::reverse(base);
    add(base);
  }

  Triangles welded() {
    merge_equal_vertices(triangles_);
    return std::move(triangles_);
  }

 private:
  Triangles triangles_;
};

Polygon ring(const Point& center, const Point& first, const Point& second) {
  Polygon points;
  for (int k = 0; k < round_sides; ++k) {
    const double angle = 2 * std::numbers::pi * k / round_sides;
    points.push_back(center + std::cos(angle) * first + std::sin(angle) * second);
  }
  return points;
}

void draw(Drawing& drawing, const Box& box, int dimensions) {
  const auto [left, front, bottom] = box.min;
  const Polygon base{{{left, front, bottom}},
                     {{box.max[0], front, bottom}},
                     {{box.max[0], box.max[1], bottom}},
                     {{left, box.max[1], bottom}}};
  if (dimensions == 2) return drawing.add(base);
  drawing.add_prism(base, {{0, 0, box.max[2] - bottom}});
}

void draw(Drawing& drawing, const Sphere& sphere, int dimensions) {
  constexpr int rows = round_sides / 4;  // From the equator to a pole.
  const auto parallel = [&](int row) {
    const double rise = std::sin(std::numbers::pi / 2 * row / rows);
    const double radius = sphere.radius * std::sqrt(1 - rise * rise);
    return ring(point_of(sphere.center) + sphere.radius * rise * along_axis(2),
                radius * along_axis(0), radius * along_axis(1));
  };
  if (dimensions == 2) return drawing.add(parallel(0));
  for (int row = -rows; row < rows; ++row) drawing.add_wall(parallel(row), parallel(row + 1));
}

void draw(Drawing& drawing, const Cylinder& cylinder, int dimensions) {
  const Point from = point_of(cylinder.from);
  const Point to = point_of(cylinder.to);
  const Point axis = direction_of(to - from);
  const Point side =
      cylinder.radius * direction_of(cross(along_axis(abs(axis[2]) < 0.9 ? 2 : 1), axis));
  if (dimensions == 2)
    return drawing.add(std::array{from - side, to - side, to + side, from + side});
  drawing.add_prism(ring(from, side, cross(axis, side)), to - from);
}

void draw(Drawing& drawing, const Mesh& mesh, int dimensions) {
  const Hull& hull = mesh.surface->solid();
  for (const Face& face : hull.faces) {
    if (dimensions == 3) {
      drawing.add(face.corners);
    } else if (const auto ends = cut_of(face)) {
      const auto [from, to] = *ends;
      const Point inward = (-0.005 * longest_side(hull.bounds)) * face.normal();
      Polygon strip{from, to, to + inward, from + inward};
      for (Point& corner : strip) corner[2] = 0;
      drawing.add(strip);
    }
  }
}

}  // namespace

Triangles triangles_of(const Shape& shape, int dimensions) {
  Drawing drawing;
  std::visit([&](const auto& form) { draw(drawing, form, dimensions); }, shape);
  return drawing.welded();
}

void coarsen(Triangles& triangles, double side) {
  std::map<Vector, Vector> firsts;
  for (Vector& vertex : triangles.vertices) {
    Vector cell = vertex;
    for (double& x : cell) x = std::floor(x / side);
    vertex = firsts.try_emplace(cell, vertex).first->second;
  }
  merge_equal_vertices(triangles);
}

}  // namespace riada
