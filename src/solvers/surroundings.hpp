#pragma once

#include "solvers/liquid.hpp"

// The solves visit a particle many times in a step, and surface tension twice. What they need of
// its walls and of its material is found once, and stored.
namespace riada {

constexpr int wall_record = 6;
constexpr int grip_record = 7;
constexpr int matter_record = 8;
constexpr int cover_record = 9;
constexpr int trial_record = 10;  // This and the next belong to whichever solve is under way.
constexpr int work_record = 11;

/// What the missing neighbours would add to the sum of V grad W, and its product with the walls'
/// velocity.
template <class R, int D>
struct WallSlope {
  Vec<R, D> wall_slope;
  static constexpr FieldInfo info = scratch("wall_slope", wall_record);
};

template <class R, int D>
struct WallRetreat {
  R wall_retreat;
  static constexpr FieldInfo info = scratch("wall_retreat", wall_record, last_word);
};

/// The walls give a particle the acceleration drive - friction × velocity.
template <class R, int D>
struct WallDrive {
  Vec<R, D> wall_drive;
  static constexpr FieldInfo info = scratch("wall_drive", grip_record);
};

template <class R, int D>
struct WallFriction {
  R wall_friction;
  static constexpr FieldInfo info = scratch("wall_friction", grip_record, last_word);
};

/// Matter::ease, or 0 where an emitter drives the fluid.
template <class R, int D>
struct Ease {
  R ease;
  static constexpr FieldInfo info = scratch("ease", matter_record, 0);
};

/// The next two are over the density of the first material.
template <class R, int D>
struct Thickness {
  R thickness;  ///< The dynamic viscosity.
  static constexpr FieldInfo info = scratch("thickness", matter_record, 1);
};

template <class R, int D>
struct Tension {
  R tension;
  static constexpr FieldInfo info = scratch("tension", matter_record, 2);
};

/// The cosine of the contact angle.
template <class R, int D>
struct Wetting {
  R wetting;
  static constexpr FieldInfo info = scratch("wetting", matter_record, 3);
};

/// What the walls add to the summed density.
template <class R, int D>
struct Cover {
  R cover;
  static constexpr FieldInfo info = scratch("cover", cover_record, 0);
};

/// For Move: the factor in the walls' drive and friction if the viscous solve applies them, and the
/// load that a pressure solve has added.
template <class R, int D>
struct Grip {
  R grip;
  static constexpr FieldInfo info = scratch("grip", cover_record, 1);
};

template <class R, int D>
struct AddedLoad {
  R added_load;
  static constexpr FieldInfo info = scratch("added_load", cover_record, 2);
};

/// Undoes Encounter::steepen, for surface tension, which comes before the solves.
template <class R, int D>
struct Flattening {
  R flattening;
  static constexpr FieldInfo info = scratch("flattening", work_record, last_word);
};

/// The velocity as a solve has it so far.
template <class R, int D>
struct Trial {
  Vec<R, D> trial;
  static constexpr FieldInfo info = scratch("trial", trial_record);
};

template <class R, int D>
RIADA_SHARED R grip_of(const Liquid<R>& g, const WallIntegrals<R, D>& walls,
                       const Vec<R, D>& velocity, const Matter<R>& matter) {
  return 2.0f * g.wall_gain * wall_viscosity(walls, velocity, matter.viscosity, g.settings.spacing);
}

template <class R, int D>
struct Surround {
  static constexpr std::string_view name = "surround";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Position, Velocity, MaterialNumber>;
  using Result = Fields<R, D, WallSlope, WallRetreat, WallDrive, WallFriction, Ease, Thickness,
                        Tension, Wetting, Cover, Grip, AddedLoad, Flattening>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const WallIntegrals<R, D> walls = integrate_walls(
        stage, Visitor<R, D>{self.position, {}, {}, g.settings.radius, g.steepness});
    const R free = 1.0f - influence_at(stage, self.position, g.template gravity<D>()).driven;
    const Matter<R> matter = g.matter(stage, self);
    const R grip = free * g.thick * grip_of(g, walls, self.velocity, matter) / g.wall_gain;
    constexpr float faint = 1e-3f;  // Keeps the ratios tame where a wall is all but out of reach.
    return {{(free * g.wall_gain) * walls.gradient},
            {0.0f - free * g.wall_gain * walls.approach},
            {grip * walls.drive},
            {grip * walls.friction},
            {free * matter.ease},
            {max(matter.viscosity, g.least_viscosity) / matter.ease},
            {matter.tension / g.settings.rest_density},
            {walls.wetting / (walls.cover + faint)},
            {g.cover_gain * walls.cover},
            {grip},
            {0.0f},
            {(walls.slopes + faint * g.inverse_radius) /
             (walls.steep_slopes + faint * g.inverse_radius)}};
  }
};

}  // namespace riada
