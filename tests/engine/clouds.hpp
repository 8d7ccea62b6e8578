#pragma once

#include <random>

#include "geometry/region.hpp"
#include "neighbors/plan.hpp"
#include "riada/neighbors.hpp"

namespace riada {

inline std::vector<Vector> lattice(int side, double first, double spacing) {
  std::vector<Vector> points(side * side * side);
  for (int i = 0; i < side * side * side; ++i) {
    const std::array index{i % side, i / side % side, i / side / side};
    points[i] = vector_of(Point::of([&](int a) { return first + spacing * index[a]; }));
  }
  return points;
}

inline NeighborIndex index_of(const std::vector<Vector>& points, const GridRequest& request) {
  return {points, {request.radius, request.periods, request.kind}};
}

/// Clustered points of any scale, in 2D or 3D, some axes periodic, for the grid or the hash.
inline std::pair<std::vector<Vector>, GridRequest> random_cloud(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  GridRequest request{.dimensions = 2 + static_cast<int>(seed % 2),
                      .radius = std::pow(10, between(-3, 2)),
                      .bounds = {},
                      .kind = seed / 2 % 2 == 0 ? IndexKind::grid : IndexKind::hash};
  std::vector<Vector> points(400);
  for (int a = 0; a < request.dimensions; ++a) {
    const double size = request.radius * (a == 0 ? between(2, 70) : between(2, 7));
    const double centre = request.radius * between(-1e3, 1e3);
    if (random() % 3 == 0) request.periods[a] = size;
    for (Vector& point : points)
      point[a] = centre + size * power<3>(between(-0.9, 0.9)) + size * between(-0.3, 0.3);
  }
  return {points, request};
}

}  // namespace riada
