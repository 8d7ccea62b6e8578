#pragma once

#include "geometry/region.hpp"

namespace riada {

/// In 2D they are per metre of depth, `area` is the perimeter, and only `inertia[2][2]` matters.
struct MassProperties {
  double volume = 0;
  double area = 0;
  Point centroid;
  std::array<Point, 3> inertia;  ///< About the centroid, for a density of 1.
};

MassProperties mass_properties(const Shape& shape, int dimensions);

}  // namespace riada
