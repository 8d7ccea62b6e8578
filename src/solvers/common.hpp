#pragma once

#include <cstddef>

#include "program/pass.hpp"

// What all solvers share: the settings, the pointer, and the clock that chooses each time step.
namespace riada {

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

/// The start of every solver's globals.
template <class R>
struct Common {
  R room;
  Clock<R> clock;
  Settings<R> settings;
  Pointer<R> pointer;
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
    const auto pace_of = [](const R& step) { return flag<R>(step > 0.0f) / max(step, negligible); };
    const R pace =
        select(fixed, pace_of(globals.settings.time_step),
               max(max(clock.pace, clock.rest_pace), pace_of(globals.settings.longest_step)));
    const R steps = max(0.0f - floor(-rounding * clock.remaining * pace), 1.0f);
    clock.dt = clock.remaining / steps;
    const R limit = select(fixed, 4.0f * pace, 100.0f * clock.rest_pace);
    clock.diverged = 1.0f - flag<R>(clock.pace < limit);
    clock.done = max(clock.diverged, 1.0f - flag<R>(min(clock.remaining, clock.budget) > 0.0f));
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
    clock.pace = clock.raised_pace;
    clock.raised_pace = R(0.0f);
    PlanStep<R, D>::update(globals);
  }
};

}  // namespace riada
