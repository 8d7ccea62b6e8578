#pragma once

#include "solvers/surroundings.hpp"

// Divergence-free SPH (Bender and Koschier 2017). Momentum applies the last step's pressures, which
// is the warm start. The divergence solve corrects them until the velocities compress nothing. The
// density solve then finds the move that restores the rest density. It leaves the velocities alone
// (Cornelis, Bender, Gissler, Ihmsen and Teschner 2019), so the pressures are free of its noise.
namespace riada::dfsph {

// The step.
constexpr float courant_number = 0.6f;  // dt U / dx, also for the relative speed of neighbours.
constexpr float crush_limit = 0.7f;     // The same for the root of p / rho.
constexpr float wall_damping = 0.5f;    // In units of dx / dt, for motion across a wall.
constexpr float smoothing = 0.04f;      // Of the warm start. No solve sees a chequered pressure.

// Where the liquid parts.
constexpr float surface_slope = 0.5f;  // What a surface lacks of the density, over dx × its slope.
constexpr float slack = 0.015f;        // A density this much too low still counts as contact.
constexpr float sticky_slack = 0.085f;  // More for a thick liquid,
constexpr float creep = 0.001f;         // which closes this share of it in a step.
constexpr float closing = 0.5f;         // The share of a wider gap that may close in one step.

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
  R bound_gain;
  R slack;  ///< With what a thick liquid adds.
  R count;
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
template <class R, int D>
struct Response {
  R response;
  static constexpr FieldInfo info = scratch("response", cover_record, last_word);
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
/// take some of a vortex's energy. It takes the place of WallRetreat.
template <class R, int D>
struct Drift {
  R drift;
  static constexpr FieldInfo info = scratch("drift", wall_record, last_word);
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
    const R pace =
        g.template derive<D>((mach_number / courant_number) * settings.briskness *
                             (1.0f + settings.sealed) * settings.radius / settings.spacing);
    g.longest_shift = longest_shift;
    // Closing a gap against a thick liquid's viscosity would take a great pull.
    const R sticky = g.suction - capillary_suction * g.tension / g.pitch;
    g.slack = slack + sticky_slack * sticky / (sticky + power<2>(g.flow_speed));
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
  using Self = Fields<R, D, Position, Velocity, LastLoad, Ease, Thickness, Cover, WallSlope,
                      WallRetreat, MaterialNumber>;
  using Other = Fields<R, D, Velocity, LastLoad, Ease>;
  using Result = Fields<R, D, Acceleration, NewCompression, Load, Closeness, Drift, Response, Pace>;

  Stirring<R, D> stirring;
  Vec<R, D> crowding;
  R yielding{};
  R shapes{};
  R swerve{};  ///< Gives the second derivative of the density in time.
  R unevenness{};

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R u = nearness(distance.value, g.inverse_radius);
    const R shape = Wendland<D>::gradient_shape(u);
    const Vec<R, D> relative = other.velocity - self.velocity;
    stirring.add(relative, separation, distance, u);
    swerve += u * u *
              (3.0f * g.inverse_radius * distance.inverse * power<2>(dot(relative, separation)) -
               u * dot(relative, relative));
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
    const R closeness =
        density - 1.0f +
        surface_slope * g.pitch * length(self.wall_slope - g.gradient_gain * crowding);

    // Behind a wall, the pressure goes on hydrostatically.
    const R behind =
        flag<R>(self.last_load > 0.0f) * dot(gravity, self.wall_slope) / (ease * g.gradient_gain);
    R load = self.last_load * (1.0f - forgetting * g.settings.closed) +
             max(max(g.settings.sealed, zones.driven), smoothing) * (unevenness + behind) / shapes;
    load = select(g.settings.sealed > 0.0f, load, max(load, 0.0f - suction_at(g, closeness)));
    load = select(abs(load) > 1e-12f * g.settings.stiffness, load, 0.0f);  // Subnormals are slow.
    load = select(zones.leaving > 0.0f, zones.head / ease, load);

    const Vec<R, D> own_slope = R(2.0f) * self.wall_slope - g.gradient_gain * crowding;
    const R bound = spectral_bound * (1.0f + mixed_margin * g.settings.blend.mixed) *
                        power<2>(R(g.inverse_radius * max(density, 1.0f))) *
                        max(g.bound_gain * yielding, 0.75f * ease) +
                    self.ease * dot(own_slope, own_slope);

    // Pressures push along directions that turn as the particles move, like stiff springs.
    const R spring =
        (1.0f - g.settings.sealed) * ease * abs(load) * (4 / (crush_limit * crush_limit));
    const R dashpot = g.thick * 2.0f * ease * self.thickness / g.pitch;
    const R crush = spring / (dashpot + sqrt(power<2>(dashpot) + 4.0f * spring + negligible));
    return {
        {stirring.acceleration(g)},
        {density - 1.0f},
        {load},
        {closeness},
        {0.5f * g.clock.dt * g.gradient_gain * swerve - 2.0f * self.wall_retreat},
        {(1.0f - zones.leaving) * flag<R>(g.bound_gain * yielding > least_yield * ease) / bound},
        {(crush + stirring.speed(g) / courant_number) / g.pitch}};
  }
};

template <class R, int D>
struct BeginDivergence {
  static constexpr std::string_view name = "dfsph_begin_divergence";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Velocity, Load, NewCompression, Closeness, Response, Drift>;
  using Result = Fields<R, D, LastLoad, Impulse, Trial, LastChange, LeastImpulse, Target, Stride>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    stage.add(slot<R>(Sum::count), R(1.0f));
    const R gap = max(0.0f - self.closeness - g.slack, 0.0f);
    const R allowed = select(g.settings.sealed > 0.0f, 0.0f - sealed_closing * self.new_compression,
                             closing * gap + creep * max(0.0f - self.closeness - slack, 0.0f));
    const R least = 0.0f - g.kick() * (self.load + suction_at(g, self.closeness));
    return {{self.load},
            {0.0f},
            {self.velocity},
            {0.0f},
            {select(g.settings.sealed > 0.0f, R(-1e30f), least)},
            {allowed * inverse_or_zero(g.clock.dt) - self.drift},
            {self.response}};
  }
};

template <class R, int D>
struct BeginDensity {
  static constexpr std::string_view name = "dfsph_begin_density";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Trial, Impulse, LastLoad, NewCompression, Response, Drift>;
  using Result = Fields<R, D, Velocity, LastLoad, AddedLoad, Impulse, LastChange, LeastImpulse,
                        Target, Stride>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R added = self.impulse * inverse_or_zero(g.kick());
    return {
        {self.trial},
        {self.last_load + added},
        {added},
        {0.0f},
        {0.0f},
        {0.0f},
        {(sealed_slack * g.settings.sealed - self.new_compression) * inverse_or_zero(g.clock.dt) -
         self.drift},
        {self.response}};
  }
};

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
                   self.target - (1.0f - g.correcting) * g.settings.closed * g.excess / g.clock.dt;
    const auto bounded = [&](const R& change) {
      return clamp(R(self.impulse + change), self.least_impulse, g.greatest_impulse) - self.impulse;
    };
    const R error = g.clock.dt * bounded(self.stride * rate) * inverse_or_zero(self.stride);
    const R left = g.clock.dt * flag<R>(self.stride > 0.0f) * max(rate, 0.0f);
    // A density that is too low is no error.
    stage.add(slot<R>(Sum::error), max(error, (g.correcting - 1.0f) * error));
    stage.add(slot<R>(Sum::excess), select(g.correcting > 0.0f, left, error));

    const R change =
        bounded(g.iteration.gain * self.stride * rate + g.iteration.weights[0] * self.last_change);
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
