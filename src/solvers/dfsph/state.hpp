#pragma once

#include "solvers/surroundings.hpp"

// The constants, the globals and the fields of dfsph.
namespace riada::dfsph {

// The step.
constexpr float courant_number = 0.6f;  // dt U / dx, also for the relative speed of neighbours.
constexpr float crush_limit = 0.7f;     // The same for the root of p / rho.
constexpr float wall_damping = 0.5f;    // In units of dx / dt, for motion across a wall.
constexpr float smoothing = 0.04f;      // Of the warm start. No solve sees a chequered pressure.

// A free-slip body feels a thick liquid only through its pressure, which comes a step late.
constexpr float slippery_step = 10;  // In units of dx² / viscosity.

// Where the liquid parts.
constexpr float surface_slope = 0.5f;  // What a surface lacks of the density, over dx × its slope.
constexpr float slack = 0.015f;        // A density this much too low still counts as contact.
constexpr float sticky_slack = 0.085f;  // More for a thick liquid,
constexpr float creep = 0.001f;         // which closes this share of it in a step.
constexpr float closing = 0.5f;         // The share of a wider gap that may close in one step.
constexpr float clump = 0.02f;          // A density this much too high begins to part it too.

// A sealed fluid is kept even by shifting, which takes half the step and a smooth warm start. Its
// summed density is left some play, since it has no room to swell.
constexpr float longest_shift = 0.35f;
constexpr float sealed_slack = 0.05f;
constexpr float sealed_closing = 0.006f;
constexpr float forgetting = 1e-3f;  // In a step, of a pressure whose level nothing holds.

// The solves.
constexpr float divergence_allowance = 3;  // Its tolerance over that of the density.
constexpr float spectral_bound = 7;        // In 1 / R². A lattice's operator reaches 5.5.
constexpr float mixed_margin = 0.5f;       // More, where light particles lie among heavy ones.
constexpr float least_yield = 0.1f;        // With less, an emitter drives nearly all that is near.

// The density solve's pressure moves particles along their lopsidedness too, and more than this in
// dx² would overshoot and scatter them. Deep water then takes some steps to work off an excess.
constexpr float greatest_shove = 0.25f;
constexpr float crushed = 0.05f;  // A mean excess that counts as a failure even so.

/// The solves' slots among the stage's sums.
enum class Sum { count, error, excess };

template <class R>
RIADA_SHARED R slot(Sum sum) {
  return R(static_cast<float>(sum));
}

template <class R>
struct Globals : Liquid<R> {
  R bound_gain;  ///< 1 over a lattice's sum of squared gradients.
  R slack;       ///< With what a thick liquid adds.
  R creep_pace;  ///< A step shorter than 1 over this creeps less, or it would hurry the liquid.
  R count;       ///< Of the particles, on all ranks.
  R greatest_impulse;
  R streak;  ///< The rounds since the momentum began.
  R daring;  ///< Scales all strides.
  R excess;  ///< The mean rate of compression × dt. No pressure changes that in a closed vessel.
  R correcting;  ///< 1 in the density solve, and 0 in the other.
};

/// The load before the particle's last move. It takes the place of wcsph's compression.
template <class R, int D>
struct LastLoad {
  R last_load;
  static constexpr FieldInfo info{"load", FieldInfo::Kind::kept, velocity_record, last_word};
};

/// The impulse that a round adds for a unit of the rate of compression, in m². 0 at an outlet.
/// It takes the place of WallRetreat, in a record that each round reads anyway.
template <class R, int D>
struct Response {
  R response;
  static constexpr FieldInfo info = scratch("response", wall_record, last_word);
};

/// The compression, had the neighbours been all around. Below 0 a particle has lost touch with
/// them.
template <class R, int D>
struct Closeness {
  R closeness;
  static constexpr FieldInfo info = scratch("closeness", cover_record, 2);
};

/// What the step will add to the rate of compression, beside what the velocities give now: the
/// walls' motion, and the turning of the kernel's gradients. Without the second, each step would
/// take some of a vortex's energy.
template <class R, int D>
struct Drift {
  R drift;
  static constexpr FieldInfo info = scratch("drift", cover_record, last_word);
};

/// What a solve has added to the load, times the step. Neighbours read it in the load's place.
template <class R, int D>
struct Impulse {
  R impulse;
  static constexpr FieldInfo info = scratch("impulse", low_record, last_word);
};

template <class R, int D>
struct LastChange {
  R last_change;
  static constexpr FieldInfo info = scratch("last_change", work_record, 0);
};

/// Below it the liquid parts.
template <class R, int D>
struct LeastImpulse {
  R least_impulse;
  static constexpr FieldInfo info = scratch("least_impulse", work_record, 1);
};

/// The rate of compression that the solve aims at.
template <class R, int D>
struct Target {
  R target;
  static constexpr FieldInfo info = scratch("target", work_record, 2);
};

}  // namespace riada::dfsph
