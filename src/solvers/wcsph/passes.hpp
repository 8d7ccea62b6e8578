#pragma once

#include "physics/tait.hpp"
#include "solvers/liquid.hpp"

// Weakly compressible SPH with density diffusion (Molteni and Colagrossi 2009). A step is a
// leapfrog: pressures change the velocities, the particles move, and the new velocities change the
// densities. Each half sees the other's latest result, which keeps sound waves stable at a long
// step. Below, h is half the radius.
namespace riada::wcsph {

constexpr float courant_number = 1.45f;         // dt c / h. Still water turns unstable near 1.6.
constexpr float diffusion = 0.06f;              // Molteni and Colagrossi's delta.
constexpr float wall_damping = 0.45f;           // Of rho c v, for motion across a wall.
constexpr float settling_by_gravity = 3;        // In units of g / c.
constexpr float settling_by_stirring = 0.03f;   // In units of relative speed / R.
constexpr float closing_at_walls = 0.15f;       // In units of cover × c / h.
constexpr float surface_lack = 0.2f;            // What the kernel of a particle at a surface lacks.
constexpr float spray_fill = 0.65f;             // A kernel that is less full holds spray.
constexpr float longest_shift = 0.5f;           // In h² a step. It overshoots from about 0.7 on.
constexpr float settling_when_sealed = 0.015f;  // In units of c / h.

template <class R>
struct Globals : Liquid<R> {
  R modulus;  ///< dp / d(compression), over the first material's density. All materials share it.
  R diffusion_gain;
  R newborn_gain;  ///< Turns the unevenness of a new particle into its compression.
  R settling_rate;
  Vec<R, 3> still_slope;  ///< Of the compression in still fluid of the first material.
};

template <class R, int D>
struct Derive {
  static constexpr std::string_view name = "wcsph_derive";
  using Globals = wcsph::Globals<R>;

  RIADA_SHARED static void update(Globals& g) {
    const Settings<R>& settings = g.settings;
    // The speed of sound is that of the heaviest material, and the lightest sets the step.
    const R contrast = settings.blend.greatest_ease / settings.blend.least_ease;
    const R pace = g.template derive<D>(sqrt(contrast) * (2 / courant_number));
    const R h = 0.5f * settings.radius;
    g.modulus = settings.stiffness / settings.blend.least_ease;
    g.longest_shift = longest_shift;
    g.wall_damping = wall_damping * g.sound_speed;
    g.newborn_gain = 1.0f / g.template gradient_sum<D, Weight::positive_x>();
    g.diffusion_gain = 2 * diffusion * h * g.sound_speed * g.gradient_gain;
    g.settling_rate = select(settings.sealed > 0.0f, settling_when_sealed * g.sound_speed / h,
                             settling_by_gravity * length(g.template gravity<3>()) / g.sound_speed);
    g.still_slope = (1.0f / g.modulus) * g.template gravity<3>();
    g.clock.rest_pace = settings.pace_with_bodies(pace, g.viscous_pace);
  }
};

/// The new density and pressure, and the viscous forces for the next step.
template <class R, int D, bool Rich>
struct ContinuityOf {
  using Globals = wcsph::Globals<R>;
  using Self = FieldsIf<Rich, R, D, Position, Velocity, Compression>;
  using Other = Fields<R, D, Velocity, Compression>;
  using Result = Fields<R, D, Acceleration, NewCompression, Load, Pace>;

  R inflow{};
  R differences{};
  R hydrostatic{};  ///< The part of them that does not diffuse (Fourtakas et al. 2019).
  Stirring<R, D> stirring;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R u = nearness(distance.value, g.inverse_radius);
    const R shape = Wendland<D>::gradient_shape(u);
    const Vec<R, D> relative = other.velocity - self.velocity;
    const R difference = other.compression - self.compression;
    inflow += shape * dot(relative, separation);
    if constexpr (Rich) {
      differences += shape * difference;
      hydrostatic += shape * dot(leading<D>(g.still_slope), separation);
    } else {
      differences += shape * dot(leading<D>(g.still_slope), separation, difference);
    }
    stirring.add(relative, separation, distance, u);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const WallIntegrals<R, D> walls =
        integrate_walls(stage, Visitor<R, D>{self.position, self.velocity, {}, g.settings.radius});
    const Influence<R, D> zones = influence_at(stage, self.position, g.template gravity<D>());
    const R ease = g.matter(stage, self).ease;
    const R unevenness = differences + hydrostatic / ease;
    const R stir = stirring.speed(g);

    // A splash would swell the fluid for good if the rate alone were integrated. So the density
    // also settles, slowly, toward the one that summation gives. Gaps along a wall close fast.
    const R summed = g.crowd_gain * stirring.crowd + walls.cover - 1.0f;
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

    // With air about, the liquid bears little tension or none, and spray no pressure.
    R least = -0.25f * g.settings.sealed;
    if constexpr (Rich)
      least = min(least, max(0.0f - suction_at(g, R(summed + surface_lack)) / g.modulus, -0.05f));
    compression = clamp(compression, least, max(summed + (1 - spray_fill), 1.0f - airy));
    compression = select(zones.leaving > 0.0f, zones.head / (ease * g.modulus), compression);
    const R load = g.modulus * tait::pressure(compression) / power<2>(R(1.0f + compression));
    const R at_rest = Rich ? sqrt(g.modulus * ease) : g.sound_speed;
    const R signal = at_rest * tait::sound_speed(compression) + stir;
    return {{stirring.acceleration(g)},
            {compression},
            {load},
            {signal * g.inverse_radius * (2 / courant_number) + g.viscous_pace}};
  }
};

template <class R, int D>
struct Continuity : ContinuityOf<R, D, true> {
  static constexpr std::string_view name = "wcsph_continuity";
};

template <class R, int D>
struct PlainContinuity : OnPlainStage<ContinuityOf<R, D, false>> {
  static constexpr std::string_view name = "wcsph_plain_continuity";
};

}  // namespace riada::wcsph
