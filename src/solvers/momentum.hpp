#pragma once

#include "solvers/surroundings.hpp"

// The forces of pressure, of gravity and of the walls, and the move, for wcsph and dfsph. In a
// staged step, solves change the velocities between the two.
namespace riada {

constexpr float shifting = 0.7f;  // In units of c h, for a fluid that is sealed in.

/// A sealed fluid and an outlet need to know how lopsided a particle's neighbours lie. That sum has
/// a price, so plain scenes leave it out.
template <class R, int D, bool Rich>
struct MomentumOf {
  using Globals = Liquid<R>;
  using Self = FieldsIf<Rich, R, D, Position, Velocity, Acceleration, NewCompression, Load>;
  using Other = Fields<R, D, Load>;
  using Result = Fields<R, D, Velocity, Compression, Displacement>;

  Vec<R, D> push;
  Vec<R, D> crowding;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R shape = Wendland<D>::gradient_shape(nearness(length(separation), g.inverse_radius));
    push += ((self.load + other.load) * shape) * separation;
    if constexpr (Rich) crowding += shape * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const Vec<R, D> gravity = g.template gravity<D>();
    const Visitor<R, D> particle{self.position, self.velocity, gravity, g.settings.radius,
                                 Rich ? g.steepness : R(0.0f)};
    const WallIntegrals<R, D> walls = integrate_walls(stage, particle);
    const Influence<R, D> zones = influence_at(stage, self.position, gravity);
    const Matter<R> matter = g.matter(stage, self);
    const R load = matter.ease * self.load;

    // The wall takes the particle's pressure, continued hydrostatically. It pulls only on a liquid
    // that is under a pull itself.
    const R wall_load = load + g.wall_damping * walls.impact * distance_of(walls.gradient).inverse;
    const auto push_of = [&](const WallIntegrals<R, D>& some) {
      return (2.0f * g.wall_gain * wall_load) * some.gradient + some.head;
    };
    R pushes = flag<R>(dot(push_of(walls), walls.gradient) > 0.0f);
    if constexpr (Rich) pushes = max(max(pushes, g.settings.sealed), flag<R>(load < 0.0f));
    Vec<R, D> pressure = (matter.ease * g.gradient_gain) * push - pushes * push_of(walls);

    // Without a surface, only differences of pressure count, and particles are shifted toward an
    // even spread (Sun, Colagrossi, Marrone and Zhang 2017).
    Vec<R, D> shift;
    if constexpr (Rich) {
      const Vec<R, D> lopsided = g.gradient_gain * crowding - g.wall_gain * walls.gradient;
      const R sealed = g.settings.sealed * (1.0f - max(zones.driven, zones.leaving));
      pressure -= (2.0f * sealed * load + zones.leaving * (load + zones.head)) * lopsided;
      const R h = 0.5f * g.settings.radius;
      const R reach = shifting * g.settings.briskness * g.sound_speed * g.clock.dt;
      shift = (sealed * h * min(reach, g.longest_shift * h)) * lopsided;
    }

    // The solid part of the kernel carries the same share of the weight as the rest does: all of
    // it in still water, and none in free fall. Where the density is held, that would stir for
    // ever.
    const R carried =
        (Rich ? 1.0f - g.settings.rigid : R(1.0f)) *
        clamp(R(0.0f - dot(pressure, gravity) /
                           dot(gravity, max(1.0f - walls.cover, 0.0f) * gravity, R(negligible))),
              0.0f, 1.0f);
    Vec<R, D> forces = pressure + (1.0f - walls.cover * carried) * gravity;
    forces = select(zones.leaving > 0.0f, dot(forces, zones.outward) * zones.outward, forces);

    const R kick = g.kick();
    const R grip = (1.0f - g.thick) * grip_of(g, walls, self.velocity, matter);
    Vec<R, D> acceleration = forces + self.acceleration + grip * (walls.drive + walls.swing) +
                             g.pointer.acceleration(self.position);
    if constexpr (Rich) acceleration += leading<D>(g.recoil);
    const Vec<R, D> velocity =
        (1.0f / (1.0f + grip * walls.friction * kick)) * (self.velocity + kick * acceleration);
    const Scales<R> scales = g.scales(matter.ease);
    press_walls(stage, particle, scales, [&](const WallIntegrals<R, D>& own) {
      return grip * (own.drive - own.friction * velocity) - pushes * push_of(own) -
             (own.cover * carried) * gravity;
    });

    Motion<R, D> motion{shift, select(zones.driven > 0.0f, zones.velocity, velocity)};
    const auto move = [&] {
      motion = g.move(stage, self.position, zones, Motion<R, D>{shift, velocity}, scales, R(0.0f));
    };
    if constexpr (Rich)
      only_where(g.settings.staged < 1.0f, motion, move);
    else
      move();
    return {{motion.velocity}, {self.new_compression}, {motion.displacement}};
  }
};

template <class R, int D>
struct Momentum : MomentumOf<R, D, true> {
  static constexpr std::string_view name = "momentum";
};

template <class R, int D>
struct PlainMomentum : OnPlainStage<MomentumOf<R, D, false>> {
  static constexpr std::string_view name = "plain_momentum";
};

/// Ends a staged step. The solids get the reaction to what the solves have done.
template <class R, int D>
struct Move {
  static constexpr std::string_view name = "move";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Position, Velocity, Displacement, MaterialNumber, Grip, AddedLoad>;
  using Result = Fields<R, D, Velocity, Displacement>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const Vec<R, D> gravity = g.template gravity<D>();
    const R ease = g.matter(stage, self).ease;
    Scales<R> scales = g.scales(ease);
    scales.wet_area = 2.0f * g.wall_gain * g.settings.radius;
    scales.drag = self.grip * g.clock.dt / (ease * drag_unit);
    press_walls(
        stage, Visitor<R, D>{self.position, self.velocity, gravity, g.settings.radius, g.steepness},
        scales, [&](const WallIntegrals<R, D>& own) {
          return self.grip * (own.drive - own.friction * self.velocity) -
                 (2.0f * g.wall_gain * ease * self.added_load) * own.gradient;
        });
    const Motion<R, D> motion =
        g.move(stage, self.position, influence_at(stage, self.position, gravity),
               Motion<R, D>{self.displacement, self.velocity}, scales, R(0.0f));
    return {{motion.velocity}, {motion.displacement}};
  }
};

}  // namespace riada
