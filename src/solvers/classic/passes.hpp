#pragma once

#include "solvers/common.hpp"
#include "solvers/lattice_sum.hpp"

// The solver of Müller, Charypar and Gross 2003: density by summation, a linear equation of state,
// and walls that only turn particles back.
namespace riada::classic {

constexpr float courant_number = 0.4f;    // dt c / R
constexpr float least_viscosity = 0.03f;  // In units of R c. With less, the fluid never calms.
constexpr float restitution = 0.4f;

template <class R>
struct Globals : Common<R> {
  R inverse_radius;
  R sound_speed;
  R viscous_pace;
  R density_gain;  ///< Each gain turns a sum of kernel shapes into the quantity that it is named
                   ///< for.
  R pressure_gain;
  R viscous_gain;
};

/// rho0 / rho
template <class R, int D>
struct Expansion {
  R expansion;
  static constexpr FieldInfo info{"expansion", FieldInfo::Kind::scratch, low_record, last_word};
};

template <class R, int D>
struct Derive {
  static constexpr std::string_view name = "classic_derive";
  using Globals = classic::Globals<R>;

  RIADA_SHARED static void update(Globals& g) {
    const Settings<R>& settings = g.settings;
    const R support = settings.radius / settings.spacing;
    g.inverse_radius = 1.0f / settings.radius;
    g.sound_speed = sqrt(settings.stiffness);

    // The mass is the one that gives a full lattice the rest density.
    g.density_gain = settings.particle_volume / lattice_sum<R, D, Weight::one>([&](const R& r) {
                       return Poly6<D>::shape(power<2>(R(r / support)));
                     });
    const R volume = g.density_gain / Poly6<D>::constant(R(1.0f));  // m / rho0, over R^D.
    const R viscosity = max(settings.viscosity, least_viscosity * settings.radius * g.sound_speed);
    g.pressure_gain = (0.5f * Spiky<D>::gradient) * volume * settings.stiffness * g.inverse_radius;
    g.viscous_gain =
        ViscosityKernel<D>::laplacian * volume * viscosity * power<2>(g.inverse_radius);
    g.viscous_pace =
        g.viscous_gain *
        lattice_sum<R, D, Weight::one>([&](const R& r) { return nearness(r, R(1.0f / support)); }) /
        settings.particle_volume;
    g.clock.rest_pace = settings.pace_with_bodies(
        g.sound_speed * g.inverse_radius * (1 / courant_number), g.viscous_pace);
  }
};

template <class R, int D>
struct SumDensity {
  static constexpr std::string_view name = "classic_density";
  using Globals = classic::Globals<R>;
  using Self = Fields<R, D>;
  using Other = Fields<R, D>;
  using Result = Fields<R, D, Expansion>;

  R sum{};

  RIADA_SHARED void pair(const Globals& g, const Self&, const Other&, const Vec<R, D>& separation) {
    sum += Poly6<D>::shape(R(dot(separation, separation) * power<2>(g.inverse_radius)));
  }

  RIADA_SHARED Result finish(const Globals& g, const Self&, const auto&) const {
    return {{1.0f / (g.density_gain * sum)}};
  }
};

/// p / (stiffness × rho0), which is never negative.
template <class R>
RIADA_SHARED R excess_density(const R& expansion) {
  return max(1.0f / expansion - 1.0f, 0.0f);
}

template <class R, int D>
struct SumForces {
  static constexpr std::string_view name = "classic_forces";
  using Globals = classic::Globals<R>;
  using Self = Fields<R, D, Expansion, Velocity>;
  using Other = Fields<R, D, Expansion, Velocity>;
  using Result = Fields<R, D, Acceleration, Pace>;

  Vec<R, D> push;
  Vec<R, D> drag;
  R stirring{};  ///< The largest square of a neighbour's relative speed, weighted by its nearness.

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R u = nearness(distance.value, g.inverse_radius);
    const Vec<R, D> relative = other.velocity - self.velocity;
    // (p_i + p_j) / rho_j, over the stiffness.
    const R pressures =
        excess_density(self.expansion) * other.expansion + max(1.0f - other.expansion, 0.0f);
    push += (pressures * u * u * distance.inverse) * separation;
    drag += (u * other.expansion) * relative;
    stirring = max(stirring, u * dot(relative, relative));
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R pace = g.clock.rest_pace + sqrt(stirring) * g.inverse_radius * (1 / courant_number);
    return {{self.expansion * (g.pressure_gain * push + g.viscous_gain * drag)}, {pace}};
  }
};

/// Semi-implicit Euler.
template <class R, int D>
struct Integrate {
  static constexpr std::string_view name = "classic_integrate";
  using Globals = classic::Globals<R>;
  using Self = Fields<R, D, Position, Velocity, Acceleration>;
  using Result = Fields<R, D, Velocity, Displacement>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const R dt = g.clock.dt;
    const Visitor<R, D> particle{self.position, self.velocity, g.template gravity<D>(),
                                 g.settings.radius};
    const Vec<R, D> acceleration =
        self.acceleration + particle.gravity + g.pointer.acceleration(self.position);
    const WallIntegrals<R, D> walls = integrate_walls(stage, particle);
    const R grip = 2.0f * g.settings.viscosity;
    const Vec<R, D> velocity =
        (1.0f / (1.0f + grip * walls.friction * dt)) *
        (self.velocity + dt * (acceleration + grip * (walls.drive + walls.swing)));
    const Scales<R> scales = g.scales(R(1.0f));
    press_walls(stage, particle, scales, [&](const WallIntegrals<R, D>& own) {
      return grip * (own.drive - own.friction * velocity);
    });
    const Motion<R, D> motion =
        g.move(stage, self.position, influence_at(stage, self.position, particle.gravity),
               Motion<R, D>{Vec<R, D>(), velocity}, scales, R(restitution));
    return {{motion.velocity}, {motion.displacement}};
  }
};

template <class R, int D>
struct PlainIntegrate : OnPlainStage<Integrate<R, D>> {
  static constexpr std::string_view name = "classic_plain_integrate";
};

template <class R, int D>
struct Report {
  static constexpr std::string_view name = "classic_report";
  using Globals = classic::Globals<R>;
  using Self = Fields<R, D, Expansion>;
  using Result = Fields<R, D, Density, Pressure, Bulk>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const Settings<R>& settings = g.settings;
    return {{settings.rest_density / self.expansion},
            {settings.stiffness * settings.rest_density * excess_density(self.expansion)},
            {self.expansion}};
  }
};

}  // namespace riada::classic
