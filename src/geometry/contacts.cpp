// Spreads points over a shape. The nodes of a lattice around it fall onto their closest points of
// the surface, and so many land on edges and corners. Each cell of the lattice then keeps its
// sharpest and most central point, or all that tie, so the result is as symmetric as the shape.

#include <map>

#include "geometry/mass.hpp"
#include "geometry/outline.hpp"

namespace riada {
namespace {

constexpr double most_on_faces = 2500;  // Edges and slopes add about half as many again.
constexpr double most_nodes = 1e6;
constexpr int layers = 2;  // Of nodes around the shape.

struct Candidate {
  Point point;
  double score;
};

/// The closest point of the surface to a point outside, if that is within `reach`.
std::optional<Point> landing(const Region& region, const Point& point, double reach) {
  if (region.side(point, reach) != 0 || region.side(point, 1e-3 * reach) <= 0) return {};
  if (const Hull* walls = region.walls()) {
    const std::optional<Touch> touch = walls->nearest(point, reach);
    return touch ? std::optional(touch->point) : std::nullopt;
  }
  const auto seen = region.convex().sight(region.convex().offset_of(point));
  return point - seen.distance * seen.normal;
}

/// Takes a point of the surface `depth` into the shape, where it is thick enough.
Point sunk(const Region& region, const Point& point, const Point& inward, double depth) {
  const Point start = point + 0.01 * depth * inward;
  const Point end = region.cleared(start, depth);
  return region.side(end, depth / 2) < 0 ? end : point;
}

}  // namespace

std::vector<Point> contact_points(const Shape& shape, int dimensions, double spacing) {
  Scene scene;
  scene.dimensions = dimensions;
  const Region region(shape, scene);
  const Box bounds = bounds_of(shape, dimensions);
  const double area = mass_properties(shape, dimensions).area;
  const double pitch =
      std::max({1.5 * spacing, std::pow(area / most_on_faces, 1.0 / (dimensions - 1)),
                std::pow(volume_of(bounds, dimensions) / most_nodes, 1.0 / dimensions)});

  // An even count of steps across the bounds puts nodes on its faces and in its middle.
  std::array<long, 3> half{};
  Point step{{pitch, pitch, pitch}};
  for (int a = 0; a < dimensions; ++a) {
    const double reach = sides_of(bounds)[a] / 2;
    const long steps = std::lround(reach / pitch);
    if (steps > 0) step[a] = std::max(reach / static_cast<double>(steps), 0.75 * pitch);
    half[a] = steps + 1 + layers;
  }

  const Point middle = middle_of(bounds);
  std::map<std::array<long, 3>, std::vector<Candidate>> cells;
  const auto drop = [&](const Point& index) {
    const Point node = middle + Point::of([&](int a) { return index[a] * step[a]; });
    const std::optional<Point> landed = landing(region, node, (layers + 0.37) * pitch);
    if (!landed) return;
    const Point point = sunk(region, *landed, direction_of(*landed - node), spacing / 4);
    std::array<long, 3> cell{};
    Point aside;
    for (int a = 0; a < dimensions; ++a) {
      const double steps = ((*landed)[a] - middle[a]) / step[a];
      cell[a] = std::lround(steps * (1 + 1e-5));
      aside[a] = steps - static_cast<double>(cell[a]);
    }
    const double sharpness = std::round(40 * length(point - *landed) / spacing);
    cells[cell].push_back({point, sharpness - length(aside)});
  };
  for (long z = -half[2]; z <= half[2]; ++z) {
    for (long y = -half[1]; y <= half[1]; ++y) {
      for (long x = -half[0]; x <= half[0]; ++x) drop({{1.0 * x, 1.0 * y, 1.0 * z}});
    }
  }

  std::vector<Point> points;
  for (const auto& [cell, candidates] : cells) {
    const double best = std::ranges::max(candidates, {}, &Candidate::score).score;
    const std::size_t first = points.size();
    for (const Candidate& candidate : candidates) {
      const auto same = [&](const Point& p) {
        return length(p - candidate.point) < 0.02 * spacing;
      };
      if (candidate.score > best - 1e-4 && std::none_of(points.begin() + first, points.end(), same))
        points.push_back(candidate.point);
    }
  }
  return points;
}

}  // namespace riada
