#pragma once

#include "geometry/hull.hpp"

namespace riada {

/// A plane that touches a surface, and faces a point nearby.
struct Tangent {
  Plane plane;
  double weight;  ///< Its least angle to an earlier plane, in right angles, and at most 1.
  bool flat;      ///< It is the plane of a face, and does not round an edge.
};

/// Up to D planes that bound the free space around a point, nearest first. The first touches the
/// closest point of the surface. Each further one touches the closest point that rises clearly in
/// front of the earlier ones, and at an angle to them: another wall of a corner, or the far side of
/// a gap. On a rough surface they then move forward, to cover the bumps within a spacing. Gives
/// nothing for a point on the surface.
std::optional<std::vector<Tangent>> tangents_around(const Hull& walls, const Point& point,
                                                    double reach, double spacing);

}  // namespace riada
