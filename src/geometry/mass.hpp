#pragma once

#include "geometry/face.hpp"
#include "geometry/region.hpp"

namespace riada {

/// In 2D they are per metre of depth, `area` is the perimeter, and only `inertia[2][2]` matters.
struct MassProperties {
  double volume = 0;
  double area = 0;
  Point centroid;
  std::array<Point, 3> inertia;  ///< About the centroid, for a density of 1.
};

/// A mesh counts with all its holes capped. A flat one has no volume and no inertia.
MassProperties mass_properties(const Shape& shape, int dimensions);

/// Of what lies behind the faces. The volume is negative if they face inward.
MassProperties mass_properties(std::span<const Face> faces, int dimensions);

}  // namespace riada
