#pragma once

#include <cstddef>

#include "physics/matter.hpp"
#include "physics/walls.hpp"
#include "physics/zones.hpp"
#include "program/pass.hpp"

// What all solvers share: the settings, the pointer, and the clock that chooses each time step.
namespace riada {

/// The extremes among the materials. The first one's viscosity and tension may change, and are left
/// out.
template <class R>
struct Blend {
  R mixed;  ///< 1 if their densities or viscosities differ.
  R least_ease;
  R greatest_ease;
  R thickest;
  R tautest;
};

/// Written by the host, at any step's end.
template <class R>
struct Settings {
  R spacing;
  R radius;
  R particle_volume;  ///< In units of spacing^D.
  R rest_density;
  R viscosity;     ///< Kinematic.
  R stiffness;     ///< dp/drho at rest, the square of the speed of sound.
  R time_step;     ///< 0 lets it adapt.
  R longest_step;  ///< For a step that adapts. 0 sets no limit.
  Vec<R, 3> gravity;
  R sealed;      ///< 1 if the fluid has no free surface, else 0.
  R briskness;   ///< Under 1 where viscosity, and not the flow, sets the speed of sound.
  R lightness;   ///< The mass of the fluid within a radius of a free body, over that of the body.
  R least_room;  ///< A leg ends when there is room for fewer new particles.
  R tension;     ///< N/m. Like the density and the viscosity, that of the first material.
  Blend<R> blend;
  R closed;  ///< 1 if it is sealed, and has no outlet.
  R staged;  ///< 1 if solves come between the forces and the move.
  R rigid;   ///< 1 if one of them keeps the fluid from yielding.
  R tolerance;
  R least_rounds;  ///< Of a divergence solve.
  R most_rounds;
  R slippery;  ///< 1 if a free body has free-slip walls.

  template <int D>
  [[nodiscard]] RIADA_SHARED R particle_mass() const {
    return rest_density * particle_volume * power<D>(spacing);
  }

  /// How much faster than the fluid a light body answers to pressure and to viscosity.
  [[nodiscard]] RIADA_SHARED R pace_with_bodies(const R& of_sound, const R& of_viscosity) const {
    return of_sound * sqrt(max(0.5f + 0.5f * lightness, 1.0f)) +
           of_viscosity * max(lightness, 1.0f);
  }
};

/// Pushes the fluid away from a point, or from a line through it.
template <class R>
struct Pointer {
  Vec<R, 3> position;
  Vec<R, 3> line;  ///< A unit vector, or zero.
  R radius;
  R strength;  ///< m/s² at the middle, fading to 0 at the rim. Negative pulls.

  template <int D>
  [[nodiscard]] RIADA_SHARED Vec<R, D> acceleration(const Vec<R, D>& at) const {
    Vec<R, D> offset = at - leading<D>(position);
    offset -= dot(offset, leading<D>(line)) * leading<D>(line);
    const Distance<R> distance = distance_of(offset);
    const R fade = max(radius - distance.value, 0.0f) / max(radius, negligible);
    return (strength * fade) * (distance.inverse * offset);
  }
};

/// A pace is the inverse of a stable time step.
template <class R>
struct Clock {
  R remaining;  ///< Seconds to the end of the leg. The host sets it.
  R budget;     ///< Steps that may be taken before the host is asked. It sets this too.
  R rest_pace;
  R pace;
  R raised_pace;  ///< The greatest that a particle has asked for in this step.
  R dt;
  R last_dt;
  R done;
  R diverged;
};

/// What changes with time. It stands still in a scene where nothing does.
template <class R>
struct Timeline {
  Total<R> time;      ///< At the end of this step.
  Vec<R, 3> gravity;  ///< Beyond that of the settings.
  R due;              ///< Particles that the emitters add in this step.
};

/// The weights of an accelerated iteration, and what decides its end.
template <class R>
struct Iteration {
  R done;
  R rounds;
  R error;
  R gain;
  Vec<R, 2> weights;
};

/// What the pressure solves have done since the host last cleared it.
template <class R>
struct Effort {
  R density_rounds;
  R divergence_rounds;
  R failures;
  R worst_error;
};

/// The start of every solver's globals.
template <class R>
struct Common {
  R room;
  Clock<R> clock;
  Settings<R> settings;
  Pointer<R> pointer;
  Timeline<R> timeline;
  R thick;  ///< 1 if viscosity is solved for.
  Iteration<R> iteration;
  Effort<R> effort;

  template <int D>
  [[nodiscard]] RIADA_SHARED Vec<R, D> gravity() const {
    return leading<D>(settings.gravity + timeline.gravity);
  }

  /// The time for which this step's forces act. Velocities are half a step behind positions, but
  /// for an implicit step, which finds those at its end.
  [[nodiscard]] RIADA_SHARED R kick() const {
    return select(thick > 0.0f, clock.dt, 0.5f * (clock.last_dt + clock.dt));
  }

  /// The first material, for a pass that does not read a particle's own.
  [[nodiscard]] RIADA_SHARED Matter<R> matter(const auto& stage, const auto& self) const {
    Matter<R> first{1.0f, settings.viscosity, settings.tension};
    if constexpr (requires { self.material; })
      return matter_of(stage, self.material, first);
    else
      return first;
  }

  [[nodiscard]] RIADA_SHARED Scales<R> scales(const R& ease) const {
    return {1.0f / settings.radius, settings.radius / (settings.stiffness * ease)};
  }

  /// Ends a particle's step: the zones have their say, and then the walls. `wanted` has the
  /// displacement beyond that of its velocity.
  template <int D>
  [[nodiscard]] RIADA_SHARED Motion<R, D> move(const auto& stage, const Vec<R, D>& position,
                                               const Influence<R, D>& zones,
                                               const Motion<R, D>& wanted, Scales<R> impulses,
                                               const R& restitution) const {
    const Vec<R, D> velocity = select(zones.driven > 0.0f, zones.velocity,
                                      (1.0f / (1.0f + zones.calming * clock.dt)) * wanted.velocity);
    impulses.inverse_acceleration = impulses.inverse_acceleration * inverse_or_zero(kick());
    Motion<R, D> motion =
        confine(stage, position, Motion<R, D>{clock.dt * velocity + wanted.displacement, velocity},
                Guard<R>{settings.spacing, settings.radius, restitution}, impulses);
    motion.displacement[0] = select(zones.deleted > 0.0f, R(deletion), motion.displacement[0]);
    return motion;
  }
};

/// The place of a member of Common among the words of the globals.
#define RIADA_WORD(member) static_cast<int>(offsetof(Common<float>, member) / sizeof(float))

template <class R, int D>
struct Pace {
  R pace;
  static constexpr FieldInfo info{"pace", FieldInfo::Kind::maximum, 0,
                                  RIADA_WORD(clock.raised_pace)};
};

/// Chooses the next step: the longest stable one that divides the rest of the leg evenly.
template <class R, int D>
struct PlanStep {
  static constexpr std::string_view name = "plan_step";
  using Globals = Common<R>;

  RIADA_SHARED static void update(Globals& globals) {
    constexpr float rounding = 1 - 1e-4f;
    Clock<R>& clock = globals.clock;
    const auto fixed = globals.settings.time_step > 0.0f;
    const R pace = select(
        fixed, inverse_or_zero(globals.settings.time_step),
        max(max(clock.pace, clock.rest_pace), inverse_or_zero(globals.settings.longest_step)));
    const R steps = max(0.0f - floor(-rounding * clock.remaining * pace), 1.0f);
    clock.dt = clock.remaining / steps;
    const R limit = select(fixed, 4.0f * pace, 100.0f * clock.rest_pace);
    clock.diverged = 1.0f - flag<R>(clock.pace < limit);
    const R room = globals.room + 1.0f - globals.settings.least_room;
    const auto goes_on = min(min(clock.remaining, clock.budget), room) > 0.0f;
    clock.done = max(clock.diverged, 1.0f - flag<R>(goes_on));
  }
};

template <class R, int D>
struct EndStep {
  static constexpr std::string_view name = "end_step";
  using Globals = Common<R>;

  RIADA_SHARED static void update(Globals& globals) {
    Clock<R>& clock = globals.clock;
    clock.remaining = clock.remaining - clock.dt;
    clock.budget = clock.budget - 1.0f;
    clock.last_dt = clock.dt;
    // A thick fluid starts within a fraction of its step, so the steps grow from short ones.
    const R eased = select(clock.dt > 0.0f, 0.8f * clock.pace, 50.0f * clock.rest_pace);
    const R eases = globals.thick * (1.0f - flag<R>(globals.settings.time_step > 0.0f));
    clock.pace = select(eases * eased > clock.raised_pace, eased, clock.raised_pace);
    clock.raised_pace = R(0.0f);
    PlanStep<R, D>::update(globals);
  }
};

}  // namespace riada
