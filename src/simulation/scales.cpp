#include "simulation/scales.hpp"

#include "geometry/filling.hpp"
#include "geometry/opening.hpp"
#include "simulation/materials.hpp"
#include "simulation/solids.hpp"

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
  const double settling =
      power<2>(fluid_width(scene)) / (8 * range_of(scene, &Material::kinematic_viscosity).first);
  return drive * (gripped ? std::min(scene.duration, settling) : scene.duration);
}

/// The largest size of a variation.
double extreme(const Variation& variation) {
  double largest = 0;
  for (const Vector& value : variation.values) largest = std::max(largest, length(point_of(value)));
  return largest + length(point_of(variation.amplitude));
}

double top_rate(const Variation& variation) {
  double rate = 0;
  for (std::size_t k = 1; k < variation.times.size(); ++k) {
    rate =
        std::max(rate, length(point_of(variation.values[k]) - point_of(variation.values[k - 1])) /
                           (variation.times[k] - variation.times[k - 1]));
  }
  if (variation.period == 0) return rate;
  return rate + 2 * std::numbers::pi * length(point_of(variation.amplitude)) / variation.period;
}

/// From a solid's centre to the farthest corner of its bounds.
double reach_of(const Solid& solid, int dimensions) {
  const Box box = bounds_of(solid.shape, dimensions);
  const Point center = center_of(solid, dimensions);
  return length(
      Point::of([&](int a) { return std::max(box.max[a] - center[a], center[a] - box.min[a]); }));
}

/// What gravity can do to the highest fluid or free body, in J/kg. Emitters may fill a container.
double greatest_fall(const Scene& scene) {
  const Box all = scene_bounds(scene);
  Box from = scene.emitters.empty() || !scene.outlets.empty() ? fluid_bounds(scene) : all;
  for (const Solid& solid : scene.solids) {
    const Vector center = solid.body ? vector_of(center_of(solid, scene.dimensions)) : from.min;
    from = enclose(from, {center, center});
  }
  const Point gravity = borne_gravity(scene);
  double work = extreme(scene.gravity_variation) * length(point_of(all.max) - point_of(all.min));
  for (int a = 0; a < scene.dimensions; ++a) {
    work += gravity[a] * (gravity[a] < 0 ? all.min[a] - from.max[a] : all.max[a] - from.min[a]);
  }
  return work;
}

/// The fastest that solids and emitters move the fluid.
double imposed_speed(const Scene& scene) {
  double speed = 0;
  for (const Solid& solid : scene.solids)
    speed =
        std::max(speed, top_speed(solid, scene.dimensions, solid.velocity, solid.angular_velocity));
  // The middle of a pipe runs at up to twice the speed of its inlet.
  for (const Emitter& emitter : scene.emitters) speed = std::max(speed, 2 * top_speed(emitter));
  return speed;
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
  for (const Emitter& emitter : scene.emitters) {
    const Opening& opening = emitter.opening;
    const Vector ahead =
        vector_of(point_of(opening.center) + scene.spacing * point_of(opening.direction));
    const double radius = opening.size[scene.dimensions == 3 ? 1 : 0] / 2;
    Box own = bounds_of(Cylinder{opening.center, ahead, radius}, scene.dimensions);
    for (int corner = 0; corner < 4 && scene.dimensions == 3 && !opening.round; ++corner) {
      const auto [wide, high] = spans_of(opening);
      const Vector at =
          vector_of(point_of(opening.center) + ((corner % 2 - 0.5) * opening.size[0]) * wide +
                    ((corner < 2 ? -0.5 : 0.5) * opening.size[1]) * high);
      own = enclose(own, {at, at});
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

std::optional<Box> sweep_of(const Solid& container, int dimensions) {
  if (container.body || container.velocity != Vector{}) return std::nullopt;
  const double turn = container.angular_velocity != Vector{}
                          ? 1
                          : 2 * radians_per_degree * extreme(container.rotation);
  double margin = 2 * extreme(container.translation);
  if (turn > 0) margin += std::min(turn, 1.0) * reach_of(container, dimensions);
  Box box = bounds_of(container.shape, dimensions);
  for (int a = 0; a < dimensions; ++a) {
    box.min[a] -= margin;
    box.max[a] += margin;
  }
  return box;
}

double top_speed(const Solid& solid, int dimensions, const Vector& velocity, const Vector& spin) {
  const double turning = radians_per_degree * (length(point_of(spin)) + top_rate(solid.rotation));
  return length(point_of(velocity)) + length(point_of(solid.slide.velocity)) +
         top_rate(solid.translation) + (turning > 0 ? turning * reach_of(solid, dimensions) : 0);
}

double top_speed(const Emitter& emitter) { return emitter.speed + extreme(emitter.variation); }

double reference_speed(const Scene& scene, double start) {
  // Laplace's pressure in a drop, which may be one that has broken off.
  const double drop = std::min(fluid_width(scene), 16 * scene.spacing);
  const double tautness = 4 * range_of(scene, &Material::surface_tension).second /
                          (range_of(scene, &Material::density).second * drop);
  const double given = std::max(start, imposed_speed(scene)) + driven_speed(scene);
  const double speed = std::sqrt(given * given + 2 * greatest_fall(scene) + tautness);
  return speed > 0 ? speed : fluid_width(scene) / scene.duration;
}

double pressure_reach(const Scene& scene, bool sealed) {
  const int up = scene.dimensions - 1;
  double depth = 0;
  for (const Fluid& fluid : scene.fluids) {
    const Box own = bounds_of(fluid.shape, scene.dimensions);
    depth = std::max(depth, own.max[up] - own.min[up]);
  }
  return sealed ? fluid_width(scene) : std::min(depth, fluid_width(scene));
}

double briskness(const Scene& scene, double speed) {
  // However thick a fluid is, its own weight and momentum give it no more pressure than a thin one.
  const double imposed = imposed_speed(scene) + driven_speed(scene);
  // The thinnest counts, since it would bear the noise that comes with a stiffer fluid.
  const double stress =
      imposed * range_of(scene, &Material::kinematic_viscosity).first / fluid_width(scene);
  return speed / std::max(speed, std::sqrt(stress));
}

double sound_speed(const Scene& scene, double speed, double mach) {
  if (scene.solver.stiffness) return std::sqrt(*scene.solver.stiffness);
  // In a thick fluid, viscous stresses set the pressure (Morris, Fox and Zhu 1997).
  return scene.solver.sound_speed.value_or(speed / briskness(scene, speed) / mach);
}

}  // namespace riada
