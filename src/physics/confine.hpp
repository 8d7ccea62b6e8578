#pragma once

#include "physics/flock.hpp"
#include "physics/motion.hpp"

// Whatever the forces do, no move passes a wall.
namespace riada {

/// Particles stay this many spacings from every wall.
constexpr float wall_margin = 0.1f;

/// Keeps a move before the planes of a mesh, which are known only for `sight` around.
template <class R, int D>
RIADA_SHARED void stop_at(Motion<R, D>& motion, const Fence<R, D>& fence, const R& sight,
                          const R& margin, const R& restitution) {
  const Distance<R> move = distance_of(motion.displacement);
  motion.displacement = min(sight * move.inverse, 1.0f) * motion.displacement;
  const Planes<R, D>& planes = fence.planes;
  RIADA_UNROLL
  for (int k = 0; k < D; ++k) {
    const R intrusion = margin - planes.gaps[k] - dot(motion.displacement, planes.normals[k]);
    motion.stop(R(-1.0f) * planes.normals[k], fence.found * intrusion, restitution);
  }
  motion.stopped = max(motion.stopped, fence.shut_in);
}

/// Bodies that collide overlap a little, and take in a particle that is between them. This leads
/// one from within a free body to just beyond its nearest face.
template <class R, int D>
RIADA_SHARED Vec<R, D> way_out(const Barrier<R, D>& barrier, const Vec<R, D>& point,
                               const R& margin) {
  const Sighting<R, D> seen = barrier.shape.sight(point);
  Vec<R, D> normal;
  RIADA_UNROLL
  for (int k = 0; k < D; ++k)
    normal = select(seen.bearings[k].excess < seen.distance, normal, seen.bearings[k].normal);
  const R taken_in = flag<R>(seen.distance < 0.0f) * barrier.is_free() * (1.0f - barrier.hollow);
  return (taken_in * (0.1f * margin - seen.distance)) * normal;
}

/// How moves are checked.
template <class R>
struct Guard {
  R spacing;
  R radius;
  R restitution;
};

template <class R, int D>
struct Checked {
  Motion<R, D> motion;
  Motion<R, D> ride;  ///< Of a solid that stopped it, where the particle is. A container's if any.
};

/// Checks a move in the frame of each solid, and tells `hit(barrier, k, change of velocity,
/// offset)`.
template <class Stage, class R, int D>
RIADA_SHARED Checked<R, D> stop_at_walls(const Stage& stage, const Vec<R, D>& position,
                                         const Motion<R, D>& wanted, const Guard<R>& guard,
                                         const R& margin, const auto& hit) {
  const auto check = [&](Checked<R, D>& checked, const Barrier<R, D>& barrier, const R& k) {
    Motion<R, D>& motion = checked.motion;
    const auto& carriage = unless_plain<Stage>(barrier.carriage);
    const auto& goal = unless_plain<Stage>(barrier.goal);
    const auto& axes = goal.axes;
    const Vec<R, D> offset = barrier.shape.offset_of(position);
    const Vec<R, D> point = carriage.axes * offset;
    const Vec<R, D> ride =
        is_plain<Stage> ? Vec<R, D>()
                        : barrier.goal.center - barrier.shape.center + (axes.undo(point) - offset);
    const R reach = length(motion.displacement - ride) + margin;
    const auto near = barrier.shape.clearance(point) < reach;
    only_where(near, checked, [&] {
      const Vec<R, D> velocity = carriage.velocity_at(offset);
      const Motion<R, D> before{axes * (motion.displacement - ride),
                                axes * (motion.velocity - velocity)};
      Motion<R, D> after = before;
      const auto stop_at_convex = [&] {
        if constexpr (is_plain<Stage>) {
          stop_at(after, barrier.shape, point, margin, guard.restitution);
        } else {
          const Vec<R, D> out = way_out(barrier, point, margin);
          after.displacement -= out;
          stop_at(after, barrier.shape, point + out, margin, guard.restitution);
          after.displacement += out;
        }
      };
      barrier.by_kind(after, stop_at_convex, [&] {
        stop_at(after, fence_at(stage, barrier.facets, point), select(near, guard.radius, reach),
                margin, guard.restitution);
      });
      const Vec<R, D> change = axes.undo(after.velocity - before.velocity);
      motion.displacement += axes.undo(after.displacement - before.displacement);
      motion.velocity += change;
      motion.stopped = max(motion.stopped, after.stopped);
      const auto takes = after.stopped * (1.0f + barrier.hollow) > checked.ride.stopped;
      checked.ride = {select(takes, ride, checked.ride.displacement),
                      select(takes, velocity, checked.ride.velocity),
                      select(takes, 1.0f + barrier.hollow, checked.ride.stopped)};
      if constexpr (!is_plain<Stage>) hit(barrier, k, change, offset);
    });
  };
  return fold_barriers(stage, position, length(wanted.displacement), Checked<R, D>{wanted, {}},
                       check);
}

/// In a wedge, one wall may push the particle through the other; it then stays where it is on one
/// of them. Measured solids get the reaction, with `scales` made for changes of velocity.
template <class R, int D>
RIADA_SHARED Motion<R, D> confine(const auto& stage, const Vec<R, D>& position,
                                  const Motion<R, D>& wanted, const Guard<R>& guard,
                                  const Scales<R>& scales) {
  const R margin = wall_margin * guard.spacing;
  const auto react = [&](const Barrier<R, D>& barrier, const auto& k, const Vec<R, D>& change,
                         const Vec<R, D>& offset) {
    Nothing nothing;
    only_where(barrier.measured * dot(change, change) > 0.0f, nothing, [&] {
      scales.react(stage, k, (barrier.measured * barrier.firmness) * change, offset);
    });
  };
  Motion<R, D> motion = stop_at_walls(stage, position, wanted, guard, margin, react).motion;
  only_where(motion.stopped > 0.0f, motion, [&] {
    const Motion<R, D> ride =
        stop_at_walls(stage, position, Motion<R, D>{motion.displacement, motion.velocity}, guard,
                      R(0.5f * margin), [](const auto&...) {})
            .ride;
    const auto wedged = ride.stopped * motion.stopped > 0.0f;
    motion = {select(wedged, ride.displacement, motion.displacement),
              select(wedged, ride.velocity, motion.velocity), motion.stopped};
  });
  return motion;
}

}  // namespace riada
