#pragma once

#include "physics/facets.hpp"
#include "physics/shape.hpp"
#include "physics/stage.hpp"

namespace riada {

/// How a solid is turned, and how it moves about the centre of its shape.
template <class R, int D>
struct Carriage {
  Matrix<R, D> axes;  ///< Takes a vector from the scene's axes to the solid's own.
  Vec<R, D> velocity;
  Vec<R, 3> spin;  ///< rad/s

  [[nodiscard]] RIADA_SHARED Vec<R, D> swing(const Vec<R, D>& offset) const {
    return leading<D>(cross(spin, widened(offset)));
  }
  [[nodiscard]] RIADA_SHARED Vec<R, D> velocity_at(const Vec<R, D>& offset) const {
    return velocity + swing(offset);
  }
};

/// Where a solid will be at the end of this step.
template <class R, int D>
struct Goal {
  Vec<R, D> center;
  Matrix<R, D> axes;
};

/// A solid as the fluid sees it. A particle inside it is in a container; to one outside, a
/// container is a solid like any other.
template <class R, int D>
struct Barrier {
  Goal<R, D> goal;
  Carriage<R, D> carriage;
  Convex<R, D> shape;  ///< About its present centre, in its own axes. Of a mesh, only the bounds.
  FacetField<R, D> facets;
  Vec<R, D> slide;       ///< The velocity of its surface along itself.
  Vec<R, D> slide_side;  ///< From the fluid toward the side that slides. Zero for every side.
  R no_slip;             ///< 1 or 0, as are the next two.
  R hollow;
  R measured;
  R firmness;  ///< Under 1 for a body too light to stop the fluid beside it.
  R cushion;   ///< Scales the damping of motion across the wall. Under 1 for any free body.
  R wetting;   ///< The cosine of its contact angle.

  [[nodiscard]] RIADA_SHARED R is_free() const { return flag<R>(cushion < 1.0f); }

  /// Runs one of two pieces of work, which change only `state`.
  template <class State>
  RIADA_SHARED void by_kind(State& state, const auto& convex, const auto& mesh) const {
    only_where(facets.directory < 1.0f, state, convex);
    only_where(facets.directory > 0.0f, state, mesh);
  }
};

/// Takes the place of both Carriage and Goal on a Plain stage.
template <class R, int D>
struct Standstill {
  struct Unturned {
    RIADA_SHARED Vec<R, D> operator*(const Vec<R, D>& a) const { return a; }
    [[nodiscard]] RIADA_SHARED Vec<R, D> undo(const Vec<R, D>& a) const { return a; }
  } axes;

  [[nodiscard]] RIADA_SHARED Vec<R, D> velocity_at(const Vec<R, D>& /*offset*/) const {
    return Vec<R, D>();
  }
};

template <class Stage, class R, int D, template <class, int> class Part>
RIADA_SHARED decltype(auto) unless_plain(const Part<R, D>& part) {
  if constexpr (is_plain<Stage>)
    return Standstill<R, D>();
  else
    return (part);
}

/// The words at the start of a Barrier, which are all that change.
template <class R, int D>
struct BarrierPose {
  Goal<R, D> goal;
  Carriage<R, D> carriage;
  Vec<R, D> center;
};

template <class R, int D>
RIADA_SHARED BarrierPose<R, D> pose_of(const Barrier<R, D>& barrier) {
  return {barrier.goal, barrier.carriage, barrier.shape.center};
}

/// A force with its torque.
template <class R>
struct Wrench {
  Vec<R, 3> force;
  Vec<R, 3> torque;
};

/// Each solid's slots among the stage's sums.
enum class Slot { fluid = 0, contact = 6, touches = 12, wet = 13, drag = 14, count = 15 };

/// Slot::drag counts the mass that viscosity ties to a solid for a step, in so many particles.
constexpr float drag_unit = 1024;

template <class R>
RIADA_SHARED R slot_of(const R& solid, Slot slot, int number = 0) {
  return static_cast<float>(Slot::count) * solid +
         static_cast<float>(solver_slots + static_cast<int>(slot) + number);
}

/// Adds a force that acts at `arm`. Both must be scaled to suit the fixed point.
template <class R, int D>
RIADA_SHARED void add_force(const auto& stage, const R& solid, Slot slot, const Vec<R, D>& force,
                            const Vec<R, D>& arm) {
  const Vec<R, 3> torque = cross(widened(arm), widened(force));
  RIADA_UNROLL
  for (int a = 0; a < 3; ++a) {
    if (a < D) stage.add(slot_of(solid, slot, a), force[a % D]);
    if (D == 3 || a == 2) stage.add(slot_of(solid, slot, 3 + a), torque[a]);
  }
}

template <class R>
RIADA_SHARED Wrench<R> take_wrench(const auto& stage, const R& solid, Slot slot) {
  const auto take = [&](int number) { return take_total(stage, slot_of(solid, slot, number)); };
  return {Vec<R, 3>::of(take), Vec<R, 3>::of([&](int a) { return take(3 + a); })};
}

/// Adds up what particles do to the solids, in units of stiffness / radius for each.
template <class R>
struct Scales {
  R inverse_radius;
  R inverse_acceleration;
  R wet_area{};  ///< These turn a wall's gradient and friction into what is added to its wet area
  R drag{};      ///< and its drag, if those are wanted.

  /// A solid gave a particle at `offset` from its centre this acceleration.
  template <int D>
  RIADA_SHARED void react(const auto& stage, const R& solid, const Vec<R, D>& acceleration,
                          const Vec<R, D>& offset) const {
    add_force(stage, solid, Slot::fluid, R(0.0f - inverse_acceleration) * acceleration,
              inverse_radius * offset);
  }
};

}  // namespace riada
