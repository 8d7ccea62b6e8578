#pragma once

#include "physics/kernels.hpp"
#include "physics/shape.hpp"

// Walls have no particles. A solver needs only a few integrals of the kernel over the solids (as in
// Koschier and Bender 2017, and Ferrand et al. 2013), and for these shapes they have closed forms.
// A wall far from the fluid costs nothing, and one near it stands exactly where it was drawn.
namespace riada {

/// A row of the table of solids. A particle inside it is in a container; to one outside, a
/// container is a solid like any other.
template <class R, int D>
struct Barrier {
  Convex<R, D> shape;
  R no_slip;  ///< 1 or 0.
};

/// Particles stay this many spacings from every wall, whatever pushes them.
constexpr float wall_margin = 0.1f;

/// The kernel around a particle, integrated over all the solids.
template <class R, int D>
struct WallIntegrals {
  R cover{};           ///< Of W: the share of the kernel that is solid.
  Vec<R, D> gradient;  ///< Of its gradient. It points at the wall.
  Vec<R, D> head;      ///< `gradient`, each face weighted by g · (face - particle).
  R friction{};        ///< |gradient| / distance, over the no-slip faces.
};

/// The kernel is close to a Gaussian, whose share within bounds at right angles is the product of
/// its shares within each. That takes care of edges and corners. From outside only the nearer
/// side of a bound counts, so a thin wall holds as a thick one does.
template <class R, int D>
RIADA_SHARED void add_barrier(WallIntegrals<R, D>& sums, const Barrier<R, D>& barrier,
                              const Vec<R, D>& offset, const R& inverse_radius,
                              const Vec<R, D>& gravity) {
  const Sighting<R, D> seen = barrier.shape.sight(offset);
  const R inside = flag<R>(seen.distance < 0.0f);
  const R facing = 2.0f * inside - 1.0f;  // Turns an outward normal toward the solid.

  std::array<std::array<R, 2>, D> depth;  // Behind the nearer and the farther face.
  std::array<std::array<R, 2>, D> slope;
  Vec<R, D> within;
  RIADA_UNROLL
  for (int k = 0; k < D; ++k) {
    const R excess = seen.bearings[k].excess;
    depth[k] = {0.0f - excess, excess + 2.0f * barrier.shape.bounds[k].half_width};
    const auto near = PlaneCut<R>::at(depth[k][0] * inverse_radius);
    const auto far = PlaneCut<R>::at(depth[k][1] * inverse_radius);
    within[k] = 1.0f - near.beyond - inside * far.beyond;
    slope[k] = {near.on * inverse_radius, inside * far.on * inverse_radius};
  }

  const auto others = [&](int k) {
    return D == 2 ? within[1 - k % 2] : within[(k + 1) % D] * within[(k + 2) % D];
  };
  sums.cover += inside - facing * within[0] * others(0);
  RIADA_UNROLL
  for (int k = 0; k < D; ++k) {
    const Vec<R, D> normal = (facing * others(k)) * seen.bearings[k].normal;
    const R fall = dot(gravity, seen.bearings[k].normal);
    sums.gradient += (slope[k][0] - slope[k][1]) * normal;
    sums.head += (fall * (slope[k][0] * depth[k][0] + slope[k][1] * depth[k][1])) * normal;
    RIADA_UNROLL
    for (int face = 0; face < 2; ++face) {
      const R gap = facing * depth[k][face];
      const R drag = slope[k][face] * others(k) / max(gap, abs(seen.distance));
      sums.friction += select(gap > 0.0f, barrier.no_slip * drag, 0.0f);
    }
  }
}

template <class R, int D>
RIADA_SHARED WallIntegrals<R, D> integrate_walls(const auto& barriers, const Vec<R, D>& position,
                                                 const R& radius, const Vec<R, D>& gravity) {
  return barriers.fold(WallIntegrals<R, D>{}, [&](auto& sums, const Barrier<R, D>& barrier) {
    const Vec<R, D> offset = barrier.shape.offset_of(position);
    only_where(barrier.shape.clearance(offset) < radius, sums,
               [&] { add_barrier(sums, barrier, offset, R(1.0f / radius), gravity); });
  });
}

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

/// Shapes are convex. So a move that ends inside a container has not left it, and a move that
/// stays before the tangent plane of a solid has not entered it, however long or thin either is.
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

template <class R, int D>
RIADA_SHARED Motion<R, D> stop_at_walls(const auto& barriers, const Vec<R, D>& position,
                                        const Motion<R, D>& wanted, const R& margin,
                                        const R& restitution) {
  return barriers.fold(wanted, [&](Motion<R, D>& motion, const Barrier<R, D>& barrier) {
    const Vec<R, D> offset = barrier.shape.offset_of(position);
    only_where(barrier.shape.clearance(offset) < length(motion.displacement) + margin, motion,
               [&] { stop_at(motion, barrier.shape, offset, margin, restitution); });
  });
}

/// Makes sure that a move passes no wall. In a wedge, one wall may push the particle through the
/// other; it then stays where it is.
template <class R, int D>
RIADA_SHARED Motion<R, D> confine(const auto& barriers, const Vec<R, D>& position,
                                  const Motion<R, D>& wanted, const R& spacing,
                                  const R& restitution) {
  const R margin = wall_margin * spacing;
  Motion<R, D> motion = stop_at_walls(barriers, position, wanted, margin, restitution);
  only_where(motion.stopped > 0.0f, motion, [&] {
    const Motion<R, D> again{motion.displacement, motion.velocity};
    const R wedged =
        stop_at_walls(barriers, position, again, R(0.5f * margin), restitution).stopped;
    const R free = 1.0f - wedged * motion.stopped;
    motion = {free * motion.displacement, free * motion.velocity, motion.stopped};
  });
  return motion;
}

/// The table of solids as plain memory.
template <class Row>
struct Table {
  const Row* rows;
  int count;

  /// Lets `body(state, row)` change the state for each row in turn.
  template <class State, class Body>
  RIADA_SHARED State fold(State state, const Body& body) const {
    for (int k = 0; k < count; ++k) body(state, rows[k]);
    return state;
  }
};

}  // namespace riada
