#pragma once

#include "riada/scene.hpp"

// The sizes and speeds that a scene implies.
namespace riada {

/// Around the fluid at the start, and the emitters.
Box fluid_bounds(const Scene& scene);

/// Around that and the solids.
Box scene_bounds(const Scene& scene);

/// The container's bounds widened by its motion, if that has an end.
std::optional<Box> sweep_of(const Solid& container, int dimensions);

/// Of any point of a solid that moves so, in m/s and degrees a second.
double top_speed(const Solid& solid, int dimensions, const Vector& velocity, const Vector& spin);
double top_speed(const Emitter& emitter);

/// The fastest flow to expect, m/s, if the fastest particle starts at `start`.
double reference_speed(const Scene& scene, double start = 0);

/// How far pressure must reach: to a free surface, or through all of a fluid that is sealed in.
double pressure_reach(const Scene& scene, bool sealed);

/// The root of the dynamic pressure of a flow of `speed` over its viscous stress, up to 1.
double briskness(const Scene& scene, double speed);

/// The scene's own, or one that keeps a flow of `speed` at the Mach number `mach`.
double sound_speed(const Scene& scene, double speed, double mach);

}  // namespace riada
