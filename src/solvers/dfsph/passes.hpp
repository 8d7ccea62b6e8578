#pragma once

#include "solvers/surroundings.hpp"

// Divergence-free SPH (Bender and Koschier 2017). Momentum applies the last step's pressures, which
// is the warm start. The divergence solve corrects them until the velocities compress nothing. The
// density solve then finds the move that restores the rest density. It leaves the velocities alone
// (Cornelis, Bender, Gissler, Ihmsen and Teschner 2019), so the pressures are free of its noise.
namespace riada::dfsph {

constexpr float courant_number = 0.6f;  // dt U / dx
constexpr float stir_limit = 0.6f;      // The same for the relative speed of neighbours.
constexpr float crush_limit = 0.7f;     // The same for the root of p / rho.
constexpr float smoothing = 0.04f;  // Of the warm start. Neither solve sees a chequered pressure.
constexpr float slack = 0.005f;     // A density this much too low still counts as contact.
constexpr float closing = 0.5f;     // The share of a wider gap that may close in one step.
constexpr float divergence_allowance = 3;  // Its tolerance over that of the density.
constexpr float wall_damping = 0.5f;       // In units of dx / dt, for motion across a wall.
constexpr float least_rounds = 2;
constexpr float spectral_bound = 6.5f;  // Of a lattice's operator, in 1 / R². It reaches about 5.5.
constexpr float mixed_margin = 0.5f;
constexpr float smoothness = 0.5f;   // Brakhage's nu.
constexpr float forgetting = 1e-3f;  // A step, of a pressure whose level nothing holds.
constexpr float sealed_slack =
    0.005f;  // With no room to swell, a disordered sum may be so much high.

/// The solves' slots among the stage's sums.
enum class Sum { count, error, excess };

template <class R>
RIADA_SHARED R slot(Sum sum) {
  return R(static_cast<float>(sum));
}

template <class R>
struct Globals : Liquid<R> {
  R bound_gain;
  R count;
  R excess;      ///< The mean error. No pressure changes that in a closed vessel.
  R correcting;  ///< 1 in the density solve, and 0 in the other.
};

/// The load before the particle's last move. It takes the place of wcsph's compression.
template <class R, int D>
struct LastLoad {
  R last_load;
  static constexpr FieldInfo info{"load", FieldInfo::Kind::kept, velocity_record, last_word};
};

/// The impulse that a round adds for a unit of the rate of compression, in m². 0 at an outlet.
template <class R, int D>
struct Response {
  R response;
  static constexpr FieldInfo info = scratch("response", cover_record, last_word);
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

/// Response, or 0 where this solve has nothing to hold.
template <class R, int D>
struct Stride {
  R stride;
  static constexpr FieldInfo info = scratch("stride", work_record, 3);
};

template <class R, int D>
struct Derive {
  static constexpr std::string_view name = "dfsph_derive";
  using Globals = dfsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g) {
    const Settings<R>& settings = g.settings;
    const R pace = g.template derive<D>((mach_number / courant_number) * settings.briskness *
                                        settings.radius / settings.spacing);
    g.wall_damping = wall_damping * pace * g.pitch;
    g.clock.rest_pace =
        max(pace, g.viscous_pace * max(settings.lightness * (1.0f - g.thick), 1.0f));
    g.bound_gain = 1.0f / lattice_sum<R, D, Weight::one>([&](const R& r) {
                     const R u = nearness(r, R(g.pitch * g.inverse_radius));
                     return power<2>(R(Wendland<D>::gradient_shape(u) * r * g.pitch));
                   });
  }
};

/// The density, the warm start, what the solves can expect of a round, and the next step's pace.
template <class R, int D>
struct Survey {
  static constexpr std::string_view name = "dfsph_survey";
  using Globals = dfsph::Globals<R>;
  using Self =
      Fields<R, D, Position, Velocity, LastLoad, Ease, Thickness, Cover, WallSlope, MaterialNumber>;
  using Other = Fields<R, D, Velocity, LastLoad, Ease>;
  using Result = Fields<R, D, Acceleration, NewCompression, Load, Response, Pace>;

  Stirring<R, D> stirring;
  Vec<R, D> crowding;
  R yielding{};
  R shapes{};
  R unevenness{};

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R u = nearness(distance.value, g.inverse_radius);
    const R shape = Wendland<D>::gradient_shape(u);
    stirring.add(other.velocity - self.velocity, separation, distance, u);
    crowding += shape * separation;
    yielding += other.ease * power<2>(R(shape * distance.value));
    shapes += shape;
    unevenness += shape * (other.last_load - self.last_load);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const Vec<R, D> gravity = g.template gravity<D>();
    const Influence<R, D> zones = influence_at(stage, self.position, gravity);
    const R ease = g.matter(stage, self).ease;
    const R density = g.crowd_gain * stirring.crowd + self.cover;

    // Behind a wall, the pressure goes on hydrostatically.
    const R behind =
        flag<R>(self.last_load > 0.0f) * dot(gravity, self.wall_slope) / (ease * g.gradient_gain);
    R load = self.last_load * (1.0f - forgetting * g.settings.closed) +
             max(R(smoothing), zones.driven) * (unevenness + behind) / shapes;
    load =
        select(g.settings.sealed > 0.0f, load, max(load, 0.0f - suction_at(g, R(density - 1.0f))));
    load = select(zones.leaving > 0.0f, zones.head / ease, load);

    const Vec<R, D> own_slope = R(2.0f) * self.wall_slope - g.gradient_gain * crowding;
    const R bound = spectral_bound * (1.0f + mixed_margin * g.settings.blend.mixed) *
                        power<2>(R(g.inverse_radius * max(density, 1.0f))) *
                        max(g.bound_gain * yielding, 0.75f * ease) +
                    self.ease * dot(own_slope, own_slope);

    // Pressures push along directions that turn as the particles move, like stiff springs.
    const R spring = (1.0f - g.settings.sealed) * ease * abs(load) * (4 / power<2>(crush_limit));
    const R dashpot = g.thick * 2.0f * ease * self.thickness / g.pitch;
    const R crush = spring / (dashpot + sqrt(power<2>(dashpot) + 4.0f * spring + negligible));
    return {{stirring.acceleration(g)},
            {density - 1.0f},
            {load},
            {(1.0f - zones.leaving) / bound},
            {(crush + stirring.speed(g) / stir_limit) / g.pitch}};
  }
};

template <class R, int D>
struct BeginDivergence {
  static constexpr std::string_view name = "dfsph_begin_divergence";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Velocity, Load, NewCompression, Response, WallRetreat>;
  using Result = Fields<R, D, LastLoad, Impulse, Trial, LastChange, LeastImpulse, Target, Stride>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    stage.add(slot<R>(Sum::count), R(1.0f));
    const R gap = (1.0f - g.settings.sealed) * max(0.0f - self.new_compression - slack, 0.0f);
    const R least = 0.0f - g.clock.kick() * (self.load + suction_at(g, self.new_compression));
    return {{self.load},
            {0.0f},
            {self.velocity},
            {0.0f},
            {select(g.settings.sealed > 0.0f, R(-1e30f), least)},
            {closing * gap * inverse_or_zero(g.clock.dt) + 2.0f * self.wall_retreat},
            {self.response}};
  }
};

template <class R, int D>
struct BeginDensity {
  static constexpr std::string_view name = "dfsph_begin_density";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Trial, Impulse, LastLoad, NewCompression, Response, Ease, WallRetreat>;
  using Result = Fields<R, D, Velocity, LastLoad, AddedLoad, Impulse, LastChange, LeastImpulse,
                        Target, Stride>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R added = self.impulse * inverse_or_zero(g.clock.kick());
    return {{self.trial},
            {self.last_load + added},
            {added},
            {0.0f},
            {0.0f},
            {0.0f},
            {2.0f * self.wall_retreat + (sealed_slack * g.settings.sealed - self.new_compression) *
                                            inverse_or_zero(g.clock.dt)},
            {self.response * flag<R>(self.ease > 0.0f)}};
  }
};

/// Rounds are Jacobi's, with the momentum of Brakhage's nu-method (1987).
template <class R>
RIADA_SHARED void plan_round(Iteration<R>& iteration) {
  const R k = iteration.rounds + 1.0f;
  const R nu(smoothness);
  const R scale =
      (2.0f * (k + nu) - 1.0f) / ((k + 2.0f * nu - 1.0f) * (2.0f * k + 4.0f * nu - 1.0f));
  iteration.gain = 4.0f * scale * (k + nu - 1.0f);
  iteration.weights[0] = scale * (k - 1.0f) * (2.0f * k - 3.0f) / max(2.0f * (k + nu) - 3.0f, 1.0f);
}

template <class R, int D, bool Correcting>
struct Plan {
  using Globals = dfsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g, const auto& stage) {
    if constexpr (!Correcting) g.count = take_total(stage, slot<R>(Sum::count));
    g.correcting = Correcting ? 1.0f : 0.0f;
    g.excess = 0.0f;
    g.iteration.done = 1.0f - flag<R>(g.clock.dt * g.count > 0.0f);
    g.iteration.rounds = 0.0f;
    plan_round(g.iteration);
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
  using Self = Fields<R, D, Trial, Impulse, WallSlope, LastChange, LeastImpulse, Target, Stride>;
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
                   self.target - g.excess / g.clock.dt;
    const R plain = max(self.stride * rate, self.least_impulse - self.impulse);
    const R error = g.clock.dt * plain * inverse_or_zero(self.stride);
    // A density that is too low is no error.
    stage.add(slot<R>(Sum::error), max(error, (g.correcting - 1.0f) * error));
    stage.add(slot<R>(Sum::excess), g.settings.closed * (1.0f - g.correcting) * error);

    const R change =
        g.iteration.gain * self.stride * rate + g.iteration.weights[0] * self.last_change;
    const R impulse = max(self.impulse + change, self.least_impulse);
    return {{impulse}, {impulse - self.impulse}};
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
    g.excess += take_total(stage, slot<R>(Sum::excess)) / g.count;
    iteration.rounds += 1.0f;
    effort.density_rounds += g.correcting;
    effort.divergence_rounds += 1.0f - g.correcting;

    const R tolerance =
        g.settings.tolerance * select(g.correcting > 0.0f, R(1.0f), divergence_allowance);
    const R met = flag<R>(error < tolerance) * flag<R>(iteration.rounds + 0.5f > least_rounds);
    iteration.done = max(met, flag<R>(iteration.rounds + 0.5f > g.settings.most_rounds));
    const R failed = iteration.done * (1.0f - met);
    effort.failures += failed;
    effort.worst_error = max(effort.worst_error, failed * error);
    plan_round(iteration);
  }
};

template <class R, int D>
struct EndDensity {
  static constexpr std::string_view name = "dfsph_end_density";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Velocity, Trial, Displacement>;
  using Result = Fields<R, D, Displacement>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    return {{self.displacement + g.clock.dt * (self.trial - self.velocity)}};
  }
};

}  // namespace riada::dfsph
