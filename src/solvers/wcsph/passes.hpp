#pragma once

#include "physics/tait.hpp"
#include "solvers/common.hpp"
#include "solvers/lattice_sum.hpp"

// Weakly compressible SPH with density diffusion (Molteni and Colagrossi 2009). A step is a
// leapfrog: pressures change the velocities, the particles move, and the new velocities change the
// densities. Each half sees the other's latest result, which keeps sound waves stable at a long
// step. Below, h is half the radius.
namespace riada::wcsph {

constexpr float courant_number = 1.45f;         // dt c / h. Still water turns unstable near 1.6.
constexpr float diffusion = 0.06f;              // Molteni and Colagrossi's delta.
constexpr float artificial_viscosity = 0.015f;  // Monaghan's alpha. Real viscosity replaces it.
constexpr float wall_damping = 0.45f;           // Of rho c v, for motion across a wall.
constexpr float settling_by_gravity = 3;        // In units of g / c.
constexpr float settling_by_stirring = 0.03f;   // In units of relative speed / R.
constexpr float closing_at_walls = 0.15f;       // In units of cover × c / h.
constexpr float spray_fill = 0.65f;             // A kernel that is less full holds spray.
constexpr float shifting = 0.7f;                // In units of c h, for a fluid that is sealed in.
constexpr float longest_shift = 0.5f;           // In h² a step. It overshoots from about 0.7 on.
constexpr float settling_when_sealed = 0.015f;  // In units of c / h.

template <class R>
struct Globals : Common<R> {
  R inverse_radius;
  R sound_speed;
  R viscous_pace;
  R gradient_gain;  ///< V grad W = -gain × shape × separation.
  R wall_gain;      ///< Makes a wall push as the missing half of the lattice would.
  R diffusion_gain;
  R damping_gain;
  R drag_gain;
  R crowd_gain;
  R newborn_gain;  ///< Turns the unevenness of a new particle into its compression.
  R settling_rate;
  Vec<R, 3> still_slope;  ///< Of the compression in still water.
};

/// rho / rho0 - 1, before the particle's last move.
template <class R, int D>
struct Compression {
  R compression;
  static constexpr FieldInfo info{"compression", FieldInfo::Kind::kept, velocity_record, last_word};
};

/// The same after it.
template <class R, int D>
struct NewCompression {
  R new_compression;
  static constexpr FieldInfo info{"new_compression", FieldInfo::Kind::scratch, displacement_record,
                                  last_word};
};

/// p rho0 / rho², in m²/s².
template <class R, int D>
struct Load {
  R load;
  static constexpr FieldInfo info{"load", FieldInfo::Kind::scratch, low_record, last_word};
};

/// 0 up to `from`, and 1 from `to` on.
template <class R>
RIADA_SHARED R ramp(const R& x, float from, float to) {
  return clamp(R((x - from) * (1 / (to - from))), 0.0f, 1.0f);
}

template <class R, int D>
struct Derive {
  static constexpr std::string_view name = "wcsph_derive";
  using Globals = wcsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g) {
    const Settings<R>& settings = g.settings;
    g.inverse_radius = 1.0f / settings.radius;
    g.sound_speed = sqrt(settings.stiffness);
    const R h = 0.5f * settings.radius;
    const R step = settings.spacing * g.inverse_radius;
    const auto shape = [&](const R& r) { return Wendland<D>::gradient_shape(nearness(r, step)); };

    // On the lattice, the gradient of a linear field comes out exact.
    const R moment = lattice_sum<R, D, Weight::x_squared>(shape);
    g.gradient_gain = 1.0f / (moment * power<2>(settings.spacing));
    g.wall_gain = lattice_sum<R, D, Weight::positive_x>(shape) /
                  (moment * step * PlaneCut<R>::at(0.5f * step).on);
    g.crowd_gain = settings.particle_volume / lattice_sum<R, D, Weight::one>([&](const R& r) {
                     return Wendland<D>::shape(nearness(r, step));
                   });

    g.newborn_gain = 1.0f / lattice_sum<R, D, Weight::positive_x>(shape);

    g.diffusion_gain = 2 * diffusion * h * g.sound_speed * g.gradient_gain;
    const R artificial =
        max(artificial_viscosity * h * g.sound_speed - 2.0f * (D + 2) * settings.viscosity, 0.0f);
    g.damping_gain = artificial * g.gradient_gain;
    g.drag_gain = 2.0f * settings.viscosity * g.gradient_gain;
    g.settling_rate = select(settings.sealed > 0.0f, settling_when_sealed * g.sound_speed / h,
                             settling_by_gravity * length(g.template gravity<3>()) / g.sound_speed);
    g.still_slope = (1.0f / settings.stiffness) * g.template gravity<3>();
    g.viscous_pace = g.drag_gain * lattice_sum<R, D, Weight::one>(shape);
    g.clock.rest_pace =
        settings.pace_with_bodies(g.sound_speed / (courant_number * h), g.viscous_pace);
  }
};

/// Pressure forces, the new velocity, and the move. A sealed fluid and an outlet need to know how
/// lopsided a particle's neighbours lie. That sum has a price, so plain scenes leave it out.
template <class R, int D, bool Ducted>
struct MomentumOf {
  using Globals = wcsph::Globals<R>;
  using Self = Fields<R, D, Position, Velocity, Acceleration, NewCompression, Load>;
  using Other = Fields<R, D, Load>;
  using Result = Fields<R, D, Velocity, Compression, Displacement>;

  Vec<R, D> push;
  Vec<R, D> crowding;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R shape = Wendland<D>::gradient_shape(nearness(length(separation), g.inverse_radius));
    push += ((self.load + other.load) * shape) * separation;
    if constexpr (Ducted) crowding += shape * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const Vec<R, D> gravity = g.template gravity<D>();
    const Visitor<R, D> particle{self.position, self.velocity, gravity, g.settings.radius};
    const WallIntegrals<R, D> walls = integrate_walls(stage, particle);
    const Influence<R, D> zones = influence_at(stage, self.position, gravity);

    // The wall takes the particle's pressure, continued hydrostatically. With air it never pulls.
    const R wall_load = self.load + wall_damping * g.sound_speed * walls.impact *
                                        distance_of(walls.gradient).inverse;
    const auto push_of = [&](const WallIntegrals<R, D>& some) {
      return (2.0f * g.wall_gain * wall_load) * some.gradient + some.head;
    };
    const R pushes = max(flag<R>(dot(push_of(walls), walls.gradient) > 0.0f), g.settings.sealed);
    Vec<R, D> pressure = g.gradient_gain * push - pushes * push_of(walls);

    // Without a surface, only differences of pressure count, and particles are shifted toward an
    // even spread (Sun, Colagrossi, Marrone and Zhang 2017).
    Vec<R, D> shift;
    if constexpr (Ducted) {
      const Vec<R, D> lopsided = g.gradient_gain * crowding - g.wall_gain * walls.gradient;
      const R sealed = g.settings.sealed * (1.0f - max(zones.driven, zones.leaving));
      pressure -= (2.0f * sealed * self.load + zones.leaving * (self.load + zones.head)) * lopsided;
      const R h = 0.5f * g.settings.radius;
      const R reach = shifting * g.settings.briskness * g.sound_speed * g.clock.dt;
      shift = (sealed * h * min(reach, longest_shift * h)) * lopsided;
    }

    // The solid part of the kernel carries the same share of the weight as the rest does: all of
    // it in still water, and none in free fall.
    const R carried =
        clamp(R(0.0f - dot(pressure, gravity) /
                           dot(gravity, (1.0f - walls.cover) * gravity, R(negligible))),
              0.0f, 1.0f);
    Vec<R, D> forces = pressure + (1.0f - walls.cover * carried) * gravity;
    forces = select(zones.leaving > 0.0f, dot(forces, zones.outward) * zones.outward, forces);

    const R kick = g.clock.kick();
    const R grip = 2.0f * g.wall_gain *
                   wall_viscosity(walls, self.velocity, g.settings.viscosity, g.settings.spacing);
    const Vec<R, D> acceleration =
        forces + self.acceleration + grip * walls.drive + g.pointer.acceleration(self.position);
    const Vec<R, D> velocity =
        (1.0f / (1.0f + grip * walls.friction * kick)) * (self.velocity + kick * acceleration);
    press_walls(stage, particle, g.scales(), [&](const WallIntegrals<R, D>& own) {
      return grip * (own.drive - own.friction * velocity) - pushes * push_of(own) -
             (own.cover * carried) * gravity;
    });
    const Motion<R, D> motion = g.move(stage, self.position, zones, velocity, shift, R(0.0f));
    return {{motion.velocity}, {self.new_compression}, {motion.displacement}};
  }
};

template <class R, int D>
struct Momentum : MomentumOf<R, D, true> {
  static constexpr std::string_view name = "wcsph_momentum";
};

template <class R, int D>
struct PlainMomentum : OnPlainStage<MomentumOf<R, D, false>> {
  static constexpr std::string_view name = "wcsph_plain_momentum";
};

/// The new density and pressure, and the viscous forces for the next step.
template <class R, int D>
struct Continuity {
  static constexpr std::string_view name = "wcsph_continuity";
  using Globals = wcsph::Globals<R>;
  using Self = Fields<R, D, Position, Velocity, Compression>;
  using Other = Fields<R, D, Velocity, Compression>;
  using Result = Fields<R, D, Acceleration, NewCompression, Load, Pace>;

  R inflow{};
  R unevenness{};
  R crowd{};
  Vec<R, D> drag;     ///< Physical viscosity (Morris, Fox and Zhu 1997).
  Vec<R, D> damping;  ///< Artificial viscosity (Monaghan and Gingold 1983).
  R stirring{};       ///< The largest rate of approach or retreat, weighted by nearness.

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R u = nearness(distance.value, g.inverse_radius);
    const R shape = Wendland<D>::gradient_shape(u);
    const Vec<R, D> relative = other.velocity - self.velocity;
    const R approach = dot(relative, separation);
    inflow += shape * approach;
    // The hydrostatic part of a difference does not diffuse (Fourtakas et al. 2019).
    unevenness +=
        shape * dot(leading<D>(g.still_slope), separation, R(other.compression - self.compression));
    crowd += Wendland<D>::shape(u);
    drag += shape * relative;
    damping += (shape * approach * power<2>(distance.inverse)) * separation;
    stirring = max(stirring, u * abs(approach));
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const WallIntegrals<R, D> walls =
        integrate_walls(stage, Visitor<R, D>{self.position, self.velocity, {}, g.settings.radius});
    const Influence<R, D> zones = influence_at(stage, self.position, g.template gravity<D>());
    const R stir = 4.0f * stirring * g.inverse_radius;  // About the largest relative speed.

    // A splash would swell the fluid for good if the rate alone were integrated. So the density
    // also settles, slowly, toward the one that summation gives. Gaps along a wall close fast.
    const R summed = g.crowd_gain * crowd + walls.cover - 1.0f;
    const R airy = 1.0f - max(g.settings.sealed, zones.driven);
    const R settling = (1.0f - zones.driven) * g.settling_rate +
                       airy * settling_by_stirring * stir * g.inverse_radius;
    const R closing =
        (2 * closing_at_walls) * airy * walls.cover * g.sound_speed * g.inverse_radius;
    // A kernel reaches a dry wall long before the fluid does, and would hold it off by a spacing.
    // So a wall squeezes only a full kernel, or one that it covers as from half a spacing away.
    const R wet =
        max(max(ramp(walls.cover, 0.16f, 0.22f), ramp(summed, -0.08f, -0.02f)), g.settings.sealed);
    const R rate = g.gradient_gain * inflow + g.diffusion_gain * unevenness +
                   2.0f * g.wall_gain * (1.0f - zones.driven) * wet * walls.approach +
                   settling * (summed - self.compression) +
                   closing * min(summed - self.compression, 0.0f);

    // A particle that was just emitted takes after those ahead, and one that leaves after the
    // outlet.
    const auto newborn = zones.driven * flag<R>(abs(self.compression) < negligible) > 0.0f;
    R compression =
        select(newborn, g.newborn_gain * unevenness, self.compression + g.clock.dt * rate);

    // With air about, the liquid bears no tension, and spray no pressure.
    compression =
        clamp(compression, -0.25f * g.settings.sealed, max(summed + (1 - spray_fill), 1.0f - airy));
    compression = select(zones.leaving > 0.0f, zones.head / g.settings.stiffness, compression);
    const R load =
        g.settings.stiffness * tait::pressure(compression) / power<2>(R(1.0f + compression));
    const R signal = g.sound_speed * tait::sound_speed(compression) + stir;
    return {{g.drag_gain * drag + g.damping_gain * damping},
            {compression},
            {load},
            {signal * g.inverse_radius * (2 / courant_number) + g.viscous_pace}};
  }
};

template <class R, int D>
struct PlainContinuity : OnPlainStage<Continuity<R, D>> {
  static constexpr std::string_view name = "wcsph_plain_continuity";
};

template <class R, int D>
struct Report {
  static constexpr std::string_view name = "wcsph_report";
  using Globals = wcsph::Globals<R>;
  using Self = Fields<R, D, NewCompression, Load>;
  using Result = Fields<R, D, Density, Pressure>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R density = g.settings.rest_density * (1.0f + self.new_compression);
    return {{density}, {self.load * density * (1.0f + self.new_compression)}};
  }
};

}  // namespace riada::wcsph
