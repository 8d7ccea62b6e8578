#pragma once

#include "geometry/region.hpp"

namespace riada {

/// The surface, facing outward; a wide hole in a mesh stays open. In 2D it is a flat figure at
/// z = 0, which for a mesh is a thin strip within its outline.
Triangles triangles_of(const Shape& shape, int dimensions);

/// Where a body can touch others: a quarter of a spacing inside its surface and about 1.5 spacings
/// apart, with its corners and sharp edges. They lie further apart if they would be over 4,000.
std::vector<Point> contact_points(const Shape& shape, int dimensions, double spacing);

/// Merges the vertices in each cube of this side into one of them (Rossignac and Borrel 1993).
void coarsen(Triangles& triangles, double side);

}  // namespace riada
