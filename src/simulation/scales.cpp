#include "simulation/scales.hpp"

#include "geometry/filling.hpp"

namespace riada {
namespace {

/// The fluid's largest extent across the axes that are not periodic, or across any if all are.
double fluid_width(const Scene& scene) {
  const Box fluid = fluid_bounds(scene);
  const Vector periods = periods_of(scene);
  double width = 0;
  for (int a = 0; a < scene.dimensions; ++a) {
    if (periods[a] == 0) width = std::max(width, fluid.max[a] - fluid.min[a]);
  }
  return width > 0 ? width : periods[0];
}

/// What gravity along periodic axes builds up to: by the end, or in Poiseuille's flow.
double driven_speed(const Scene& scene) {
  if (scene.solids.empty()) return 0;  // All of it falls alike.
  const double drive = length(point_of(scene.gravity) - borne_gravity(scene));
  const bool gripped = std::any_of(scene.solids.begin(), scene.solids.end(),
                                   [](const Solid& solid) { return solid.wall == Wall::no_slip; });
  const double settling = power<2>(fluid_width(scene)) / (8 * scene.material.kinematic_viscosity);
  return drive * (gripped ? std::min(scene.duration, settling) : scene.duration);
}

}  // namespace

Box fluid_bounds(const Scene& scene) {
  std::optional<Box> bounds;
  for (const Fluid& fluid : scene.fluids) {
    Box own = bounds_of(fluid.shape, scene.dimensions);
    const Box trim =
        fluid.within ? bounds_of(scene.solids[*fluid.within].shape, scene.dimensions) : own;
    for (int a = 0; a < scene.dimensions; ++a) {
      if (periods_of(scene)[a] > 0) continue;
      own.min[a] = std::clamp(own.min[a], trim.min[a], trim.max[a]);
      own.max[a] = std::clamp(own.max[a], trim.min[a], trim.max[a]);
    }
    bounds = enclose(bounds.value_or(own), own);
  }
  return bounds.value_or(Box{});
}

Box scene_bounds(const Scene& scene) {
  Box bounds = fluid_bounds(scene);
  for (const Solid& solid : scene.solids)
    bounds = enclose(bounds, bounds_of(solid.shape, scene.dimensions));
  return bounds;
}

double reference_speed(const Scene& scene) {
  // The highest fluid falls to the lowest place of the scene.
  const Box fluid = fluid_bounds(scene);
  const Box all = scene_bounds(scene);
  const Point gravity = borne_gravity(scene);
  double work = 0;
  for (int a = 0; a < scene.dimensions; ++a) {
    work += gravity[a] * (gravity[a] < 0 ? all.min[a] - fluid.max[a] : all.max[a] - fluid.min[a]);
  }
  double start = 0;
  for (const Fluid& block : scene.fluids) start = std::max(start, length(point_of(block.velocity)));
  const double speed = std::sqrt(power<2>(start + driven_speed(scene)) + 2 * work);
  return speed > 0 ? speed : fluid_width(scene) / scene.duration;
}

double sound_speed(const Scene& scene, double mach) {
  if (scene.solver.stiffness) return std::sqrt(*scene.solver.stiffness);
  // In a thick fluid, viscous stresses set the pressure (Morris, Fox and Zhu 1997).
  const double speed = reference_speed(scene);
  const double viscous = scene.material.kinematic_viscosity / fluid_width(scene);
  return scene.solver.sound_speed.value_or(std::sqrt(speed * std::max(speed, viscous)) / mach);
}

}  // namespace riada
