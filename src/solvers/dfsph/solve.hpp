#pragma once

#include "solvers/dfsph/state.hpp"

// The rounds of a pressure solve. The two solves differ only in their targets and bounds.
namespace riada::dfsph {

/// Rounds are Jacobi's, with the momentum of Chebyshev's polynomials of the fourth kind (Lottes
/// 2023). Those leave the least error in the velocities, and need only the top of the spectrum.
template <class R>
RIADA_SHARED void plan_round(Globals<R>& g) {
  const R twice = 2.0f * g.streak;
  g.iteration.gain = 4.0f * g.daring * (twice + 1.0f) / (twice + 3.0f);
  g.iteration.weights[0] = max(twice - 1.0f, 0.0f) / (twice + 3.0f);
  g.streak += 1.0f;
}

template <class R, int D, bool Correcting>
struct Plan {
  using Globals = dfsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g, const auto& stage) {
    if constexpr (!Correcting) g.count = take_total(stage, slot<R>(Sum::count));
    g.correcting = Correcting ? 1.0f : 0.0f;
    g.excess = 0.0f;
    g.greatest_impulse = Correcting
                             ? greatest_shove * power<2>(g.pitch) *
                                   inverse_or_zero(g.clock.dt * g.settings.blend.greatest_ease)
                             : R(1e30f);
    g.iteration.done = 1.0f - flag<R>(g.clock.dt * g.count > 0.0f);
    g.iteration.rounds = 0.0f;
    g.iteration.error = 1e30f;
    g.streak = 0.0f;
    g.daring = 1.0f;
    plan_round(g);
  }
};

template <class R, int D>
struct PlanDivergence : Plan<R, D, false> {
  static constexpr std::string_view name = "dfsph_plan_divergence";
};

template <class R, int D>
struct PlanDensity : Plan<R, D, true> {
  static constexpr std::string_view name = "dfsph_plan_density";
};

/// The first half of a round: impulses against the compression that the trial velocities bring.
template <class R, int D>
struct Squeeze {
  static constexpr std::string_view name = "dfsph_squeeze";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Trial, Impulse, WallSlope, LastChange, LeastImpulse, Target, Response>;
  using Other = Fields<R, D, Trial>;
  using Result = Fields<R, D, Impulse, LastChange>;

  R inflow{};

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R shape = Wendland<D>::gradient_shape(nearness(length(separation), g.inverse_radius));
    inflow += shape * dot(other.trial - self.trial, separation);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const R rate = g.gradient_gain * inflow + 2.0f * dot(self.trial, self.wall_slope) -
                   self.target - (1.0f - g.correcting) * g.settings.closed * g.excess / g.clock.dt;
    const auto bounded = [&](const R& change) {
      return clamp(R(self.impulse + change), self.least_impulse, g.greatest_impulse) - self.impulse;
    };
    const R error = g.clock.dt * bounded(self.response * rate) * inverse_or_zero(self.response);
    const R left = g.clock.dt * flag<R>(self.response > 0.0f) * max(rate, 0.0f);
    // A density that is too low is no error.
    stage.add(slot<R>(Sum::error), max(error, (g.correcting - 1.0f) * error));
    stage.add(slot<R>(Sum::excess), select(g.correcting > 0.0f, left, error));

    const R change = bounded(g.iteration.gain * self.response * rate +
                             g.iteration.weights[0] * self.last_change);
    return {{self.impulse + change}, {change}};
  }
};

/// The second half: the velocities that those impulses give.
template <class R, int D>
struct Push {
  static constexpr std::string_view name = "dfsph_push";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Velocity, Impulse, Ease, WallSlope>;
  using Other = Fields<R, D, Impulse>;
  using Result = Fields<R, D, Trial>;

  Vec<R, D> push;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R shape = Wendland<D>::gradient_shape(nearness(length(separation), g.inverse_radius));
    push += ((self.impulse + other.impulse) * shape) * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    return {{self.velocity +
             self.ease * (g.gradient_gain * push - (2.0f * self.impulse) * self.wall_slope)}};
  }
};

/// Ends a round, and the solve if its mean error was small enough or its rounds are spent.
template <class R, int D>
struct Judge {
  static constexpr std::string_view name = "dfsph_judge";
  using Globals = dfsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g, const auto& stage) {
    Iteration<R>& iteration = g.iteration;
    Effort<R>& effort = g.effort;
    const R error = take_total(stage, slot<R>(Sum::error)) / g.count;
    const R excess = take_total(stage, slot<R>(Sum::excess)) / g.count;
    g.excess += excess;
    iteration.rounds += 1.0f;
    effort.density_rounds += g.correcting;
    effort.divergence_rounds += 1.0f - g.correcting;

    const R tolerance =
        g.settings.tolerance * select(g.correcting > 0.0f, R(1.0f), divergence_allowance);
    const R least = select(g.correcting > 0.0f, R(2.0f), g.settings.least_rounds);
    const R met = flag<R>(error < tolerance) * flag<R>(iteration.rounds + 0.5f > least);
    iteration.done = max(met, flag<R>(iteration.rounds + 0.5f > g.settings.most_rounds));
    const R failed = iteration.done * max(1.0f - met, flag<R>(g.correcting * excess > crushed));
    effort.failures += failed;
    effort.worst_error = max(effort.worst_error, failed * max(error, g.correcting * excess));

    // Where particles lie so that a stride overshoots, the error grows. It then starts more gently.
    const auto grows = error > 1.5f * iteration.error;
    iteration.error = select(grows, error, min(error, iteration.error));
    g.streak = select(grows, R(0.0f), g.streak);
    g.daring = select(grows, max(0.6f * g.daring, 0.2f), g.daring);
    plan_round(g);
  }
};

}  // namespace riada::dfsph
