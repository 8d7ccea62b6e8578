#pragma once

#include "riada/scene.hpp"

// The sizes and speeds that a scene implies.
namespace riada {

/// Around the fluid at the start.
Box fluid_bounds(const Scene& scene);

/// Around that and the solids.
Box scene_bounds(const Scene& scene);

/// The fastest flow to expect, m/s.
double reference_speed(const Scene& scene);

/// The scene's own, or one that keeps the flow at the Mach number `mach`.
double sound_speed(const Scene& scene, double mach);

}  // namespace riada
