#pragma once

#include "physics/shape.hpp"

namespace riada {

/// A particle's next move.
template <class R, int D>
struct Motion {
  Vec<R, D> displacement;
  Vec<R, D> velocity;
  R stopped{};  ///< 1 if a wall changed it.

  /// Takes back `excess` of the move toward a wall, and reflects the speed toward it.
  RIADA_SHARED void stop(const Vec<R, D>& toward, const R& excess, const R& restitution) {
    const R hit = flag<R>(excess > 0.0f);
    displacement -= (hit * excess) * toward;
    velocity -= (hit * (1.0f + restitution) * max(dot(velocity, toward), 0.0f)) * toward;
    stopped = max(stopped, hit);
  }
};

/// A move that ends inside a convex container has not left it, and a move that stays before the
/// tangent plane of a convex solid has not entered it, however long or thin either is.
template <class R, int D>
RIADA_SHARED void stop_at(Motion<R, D>& motion, const Convex<R, D>& shape, const Vec<R, D>& offset,
                          const R& margin, const R& restitution) {
  const Sighting<R, D> seen = shape.sight(offset);
  const auto inside = seen.distance < 0.0f;
  const R intrusion = margin - seen.distance - dot(motion.displacement, seen.normal);
  motion.stop(R(-1.0f) * seen.normal, select(inside, R(0.0f), intrusion), restitution);
  RIADA_UNROLL
  for (int k = 0; k < D; ++k) {
    const Bearing<R, D> end = shape.bounds[k].bearing(offset + motion.displacement);
    motion.stop(end.normal, select(inside, end.excess + margin, 0.0f), restitution);
  }
}

}  // namespace riada
