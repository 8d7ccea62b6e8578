#pragma once

#include "solvers/dfsph/solve.hpp"

// Divergence-free SPH (Bender and Koschier 2017). Momentum applies the last step's pressures, which
// is the warm start. The divergence solve corrects them until the velocities compress nothing. The
// density solve then finds the move that restores the rest density. It leaves the velocities alone
// (Cornelis, Bender, Gissler, Ihmsen and Teschner 2019), so the pressures are free of its noise.
namespace riada::dfsph {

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
    g.creep_pace = 4.0f * pace;
    g.wall_damping = wall_damping * pace * g.pitch;
    const R slip_pace = settings.slippery * max(settings.viscosity, settings.blend.thickest) /
                        (slippery_step * power<2>(settings.spacing));
    g.clock.rest_pace = max(max(pace, slip_pace),
                            g.viscous_pace * max(settings.lightness * (1.0f - g.thick), 1.0f));
    g.bound_gain = 1.0f / lattice_sum<R, D, Weight::one>([&](const R& r) {
                     const R u = nearness(r, R(g.pitch * g.inverse_radius));
                     return power<2>(R(Wendland<D>::gradient_shape(u) * r * g.pitch));
                   });
  }
};

/// Under a pull particles gather in clumps, which would raise it without end. So a clump lets go.
template <class R>
RIADA_SHARED R pull_borne(const Globals<R>& g, const R& closeness, const R& compression) {
  return suction_at(g, closeness) * (1.0f - ramp(compression, clump, 3 * clump));
}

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
    load = select(g.settings.sealed > 0.0f, load,
                  max(load, 0.0f - pull_borne(g, closeness, R(density - 1.0f))));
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
  using Self = Fields<R, D, Velocity, Load, NewCompression, Closeness, Drift>;
  using Result = Fields<R, D, LastLoad, Impulse, Trial, LastChange, LeastImpulse, Target>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    stage.add(slot<R>(Sum::count), R(1.0f));
    const R gap = max(0.0f - self.closeness - g.slack, 0.0f);
    const R creeping = creep * min(g.creep_pace * g.clock.dt, 1.0f);
    const R allowed = select(g.settings.sealed > 0.0f, 0.0f - sealed_closing * self.new_compression,
                             closing * gap + creeping * max(0.0f - self.closeness - slack, 0.0f));
    const R least =
        0.0f - g.kick() * (self.load + pull_borne(g, self.closeness, self.new_compression));
    return {{self.load},
            {0.0f},
            {self.velocity},
            {0.0f},
            {select(g.settings.sealed > 0.0f, R(-1e30f), least)},
            {allowed * inverse_or_zero(g.clock.dt) - self.drift}};
  }
};

template <class R, int D>
struct BeginDensity {
  static constexpr std::string_view name = "dfsph_begin_density";
  using Globals = dfsph::Globals<R>;
  using Self = Fields<R, D, Trial, Impulse, LastLoad, NewCompression, Drift>;
  using Result =
      Fields<R, D, Velocity, LastLoad, AddedLoad, Impulse, LastChange, LeastImpulse, Target>;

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
         self.drift}};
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
