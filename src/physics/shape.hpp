#pragma once

#include <array>

#include "physics/vec.hpp"

namespace riada {

/// A point as seen from one bound of a shape.
template <class R, int D>
struct Bearing {
  Vec<R, D> normal;  ///< Outward, on the nearer side.
  R excess;          ///< How far the point lies outside the bound; negative inside.
};

/// Holds the points whose offset from the centre, once projected, is at most `half_width` long.
/// Projecting on an axis gives a slab, on a plane a tube, and on all of space a ball.
template <class R, int D>
struct Bound {
  std::array<Vec<R, D>, D> projector;
  R half_width;

  [[nodiscard]] RIADA_SHARED Vec<R, D> project(const Vec<R, D>& offset) const {
    return Vec<R, D>::of([&](int axis) { return dot(projector[axis], offset); });
  }

  [[nodiscard]] RIADA_SHARED Bearing<R, D> bearing(const Vec<R, D>& offset) const {
    const Vec<R, D> projected = project(offset);
    const Distance<R> distance = distance_of(projected);
    return {distance.inverse * projected, distance.value - half_width};
  }
};

/// A point as seen from a whole shape.
template <class R, int D>
struct Sighting {
  std::array<Bearing<R, D>, D> bearings;
  R distance;        ///< Exact, and negative inside.
  Vec<R, D> normal;  ///< Outward. Zero inside.
};

/// The points within all of D bounds that are at right angles to each other: three slabs make a
/// box, a slab and a tube a cylinder, a ball a sphere. A spare bound is too wide to be reached.
/// So one formula serves every shape, without a branch.
template <class R, int D>
struct Convex {
  Vec<R, D> center;
  Vec<R, D> inner;  ///< Half sizes of a box about the centre that the shape holds.
  Vec<R, D> outer;  ///< Half sizes of one that holds the shape.
  Vec<R, D> period;
  Vec<R, D> inverse_period;  ///< 0 on an open axis.
  std::array<Bound<R, D>, D> bounds;

  /// From the nearest periodic image of the centre.
  [[nodiscard]] RIADA_SHARED Vec<R, D> offset_of(const Vec<R, D>& position) const {
    return Vec<R, D>::of([&](int axis) {
      const R offset = position[axis] - center[axis];
      return offset - period[axis] * floor(offset * inverse_period[axis] + 0.5f);
    });
  }

  /// A cheap lower limit on the distance to the surface, from either side.
  [[nodiscard]] RIADA_SHARED R clearance(const Vec<R, D>& offset) const {
    R within = inner[0] - abs(offset[0]);
    R without = abs(offset[0]) - outer[0];
    RIADA_UNROLL
    for (int axis = 1; axis < D; ++axis) {
      within = min(within, inner[axis] - abs(offset[axis]));
      without = max(without, abs(offset[axis]) - outer[axis]);
    }
    return max(within, without);
  }

  [[nodiscard]] RIADA_SHARED Sighting<R, D> sight(const Vec<R, D>& offset) const {
    Sighting<R, D> seen;
    Vec<R, D> outward;
    R deepest{};
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) {
      const Bearing<R, D> bearing = seen.bearings[k] = bounds[k].bearing(offset);
      outward += max(bearing.excess, 0.0f) * bearing.normal;
      deepest = k == 0 ? bearing.excess : max(deepest, bearing.excess);
    }
    const Distance<R> outside = distance_of(outward);
    seen.distance = select(deepest < 0.0f, deepest, outside.value);
    seen.normal = outside.inverse * outward;
    return seen;
  }
};

}  // namespace riada
