#pragma once

#include "physics/tait.hpp"
#include "solvers/common.hpp"
#include "solvers/lattice_sum.hpp"

// Weakly compressible SPH with density diffusion (Molteni and Colagrossi 2009). A step is a
// leapfrog: pressures change the velocities, the particles move, and the new velocities change the
// densities. Each half sees the other's latest result, which keeps sound waves stable at a long
// step. Below, h is half the radius.
namespace riada::wcsph {

constexpr float courant_number = 1.4f;         // dt c / h. Still water turns unstable near 1.6.
constexpr float diffusion = 0.06f;             // Molteni and Colagrossi's delta.
constexpr float artificial_viscosity = 0.03f;  // Monaghan's alpha. Real viscosity takes its place.
constexpr float wall_damping = 0.35f;          // Of rho c v, for motion across a wall.
constexpr float settling_by_gravity = 3;       // In units of g / c.
constexpr float settling_by_stirring = 0.03f;  // In units of relative speed / R.
constexpr float spray_fill = 0.65f;            // A kernel that is less full holds spray.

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

    g.diffusion_gain = 2 * diffusion * h * g.sound_speed * g.gradient_gain;
    const R artificial =
        max(artificial_viscosity * h * g.sound_speed - 2.0f * (D + 2) * settings.viscosity, 0.0f);
    g.damping_gain = artificial * g.gradient_gain;
    g.drag_gain = 2.0f * settings.viscosity * g.gradient_gain;
    g.settling_rate = settling_by_gravity * length(settings.gravity) / g.sound_speed;
    g.still_slope = (1.0f / settings.stiffness) * settings.gravity;
    g.viscous_pace = g.drag_gain * lattice_sum<R, D, Weight::one>(shape);
    g.clock.rest_pace = g.sound_speed / (courant_number * h) + g.viscous_pace;
  }
};

/// Pressure forces, the new velocity, and the move.
template <class R, int D>
struct Momentum {
  static constexpr std::string_view name = "wcsph_momentum";
  using Globals = wcsph::Globals<R>;
  using Self = Fields<R, D, Position, Velocity, Acceleration, NewCompression, Load>;
  using Other = Fields<R, D, Load>;
  using Result = Fields<R, D, Velocity, Compression, Displacement>;

  Vec<R, D> push;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R u = nearness(length(separation), g.inverse_radius);
    push += ((self.load + other.load) * Wendland<D>::gradient_shape(u)) * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& barriers) const {
    const Vec<R, D> gravity = leading<D>(g.settings.gravity);
    const WallIntegrals<R, D> walls =
        integrate_walls(barriers, self.position, g.settings.radius, gravity);

    // The wall takes the particle's pressure, continued hydrostatically. It never pulls.
    const Vec<R, D> toward = distance_of(walls.gradient).inverse * walls.gradient;
    const R wall_load = self.load + wall_damping * g.sound_speed * dot(self.velocity, toward);
    Vec<R, D> wall_push = (2.0f * g.wall_gain * wall_load) * walls.gradient + walls.head;
    wall_push = flag<R>(dot(wall_push, toward) > 0.0f) * wall_push;
    const Vec<R, D> pressure = g.gradient_gain * push - wall_push;

    // The solid part of the kernel carries the same share of the weight as the rest does: all of
    // it in still water, and none in free fall.
    const R carried =
        0.0f - dot(pressure, gravity) / dot(gravity, (1.0f - walls.cover) * gravity, R(negligible));
    const R weight = 1.0f - walls.cover * clamp(carried, 0.0f, 1.0f);
    const Vec<R, D> acceleration =
        pressure + weight * gravity + self.acceleration + g.pointer.acceleration(self.position);

    const R kick = 0.5f * (g.clock.last_dt + g.clock.dt);
    const R friction = 2.0f * (g.settings.viscosity) * g.wall_gain * walls.friction;
    const Vec<R, D> velocity =
        (1.0f / (1.0f + friction * kick)) * (self.velocity + kick * acceleration);
    const Motion<R, D> motion =
        confine(barriers, self.position, Motion<R, D>{g.clock.dt * velocity, velocity},
                g.settings.spacing, R(0.0f));
    return {{motion.velocity}, {self.new_compression}, {motion.displacement}};
  }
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

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& barriers) const {
    const WallIntegrals<R, D> walls =
        integrate_walls(barriers, self.position, g.settings.radius, Vec<R, D>{});
    const R stir = 4.0f * stirring * g.inverse_radius;  // About the largest relative speed.

    // A splash would swell the fluid for good if the rate alone were integrated. So the density
    // also settles, slowly, toward the one that summation gives.
    const R summed = g.crowd_gain * crowd + walls.cover - 1.0f;
    const R settling = g.settling_rate + settling_by_stirring * stir * g.inverse_radius;
    const R rate = g.gradient_gain * inflow + g.diffusion_gain * unevenness +
                   2.0f * g.wall_gain * dot(self.velocity, walls.gradient) +
                   settling * (summed - self.compression);

    // The liquid bears no tension, and spray no pressure.
    const R compression =
        clamp(R(self.compression + g.clock.dt * rate), 0.0f, max(summed + (1 - spray_fill), 0.0f));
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
