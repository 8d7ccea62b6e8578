#include "simulation/openings.hpp"

#include "geometry/opening.hpp"
#include "riada/error.hpp"
#include "simulation/scales.hpp"
#include "solvers/emitters.hpp"

namespace riada {
namespace {

constexpr double wall_clearance = 0.25;  // In spacings.
constexpr double outlet_depth = 0.75;    // In radii. Further in, the kernel is all but full.
constexpr double absorption = 5;         // At its deepest, in crossings of the zone by a long wave.

double area_of(const Opening& opening, int dimensions) {
  if (dimensions == 2) return opening.size[0];
  return opening.size[0] * opening.size[1] * (opening.round ? std::numbers::pi / 4 : 1);
}

/// The space that an opening sweeps, between two distances along its direction.
Convex<double, 3> duct(const Opening& opening, const Scene& scene, double from, double to) {
  const auto at = [&](double along) {
    return vector_of(point_of(opening.center) + along * point_of(opening.direction));
  };
  Convex<double, 3> shape = Region(Cylinder{at(from), at(to), opening.size[0] / 2}, scene).convex();
  for (int k = 0; k < 2 && !opening.round && scene.dimensions == 3; ++k) {
    const Point span = spans_of(opening)[k];
    shape.bounds[1 + k] = {{span[0] * span, span[1] * span, span[2] * span}, opening.size[k] / 2};
  }
  return shape;
}

/// A side of a box that no wave comes through, at a wall or in the air, is moved far off. So the
/// calming grows from the other sides alone.
template <int D>
ZoneRow<float, D> absorber_of(const StageWriter& writer, const Zone& zone, const Scene& scene) {
  Shape shape = zone.shape;
  const Box drawn = bounds_of(shape, D);
  Box wet = scene_bounds(scene);
  wet.max[D - 1] = fluid_bounds(scene).max[D - 1];
  if (auto* box = std::get_if<Box>(&shape)) {
    const double far = 2 * length(point_of(drawn.max) - point_of(drawn.min));
    for (int a = 0; a < D; ++a) {
      if (periods_of(scene)[a] > 0) continue;
      box->min[a] -= box->min[a] < wet.min[a] + scene.spacing ? far : 0;
      box->max[a] += box->max[a] > wet.max[a] - scene.spacing ? far : 0;
    }
  }
  const Region region(shape, scene);
  const double depth = -region.distance(Point::of(
      [&](int a) { return std::clamp(region.convex().center[a], drawn.min[a], drawn.max[a]); }));
  const double gravity = length(point_of(scene.gravity));
  const double speed = gravity > 0 ? std::sqrt(gravity * depth) : 2 * reference_speed(scene);
  return {.shape = writer.place<D>(region.convex()),
          .absorption = narrow(absorption * speed / power<3>(depth))};
}

/// Fluid is driven for a radius and a spacing, so that what is free has a full kernel behind it.
/// An outlet acts a radius early, so that it may lie on a wall.
template <int D>
void add_zones(StageWriter& writer, const Scene& scene, double radius) {
  std::vector<ZoneRow<float, D>> zones;
  const auto add = [&](const Opening& opening, double from, double to) -> ZoneRow<float, D>& {
    zones.push_back({.direction = narrow<D>(point_of(opening.direction)),
                     .shape = writer.place<D>(duct(opening, scene, from, to))});
    return zones.back();
  };
  for (const Emitter& emitter : scene.emitters) add(emitter.opening, 0, radius + scene.spacing);
  for (const Outlet& outlet : scene.outlets) {
    add(outlet.opening, -radius, 0).sink = 1;
    auto& zone = add(outlet.opening, -radius * (1 + outlet_depth), -radius * (1 - outlet_depth));
    zone.outlet = 1;
    zone.level = narrow(outlet.level.value_or(-1e9) - writer.origin[D - 1]);
  }
  for (const Zone& sink : scene.sinks)
    zones.push_back({.shape = writer.place<D>(Region(sink.shape, scene).convex()), .sink = 1});
  for (const Zone& absorber : scene.absorbers)
    zones.push_back(absorber_of<D>(writer, absorber, scene));
  writer.directory.zones = writer.add(zones);
}

}  // namespace

Layer layer_of(const Emitter& emitter, const Scene& scene) {
  const Opening& opening = emitter.opening;
  const std::array<Point, 2> spans = spans_of(opening);
  const Point middle = point_of(opening.center) + (scene.spacing / 2) * point_of(opening.direction);
  const auto count = [&](int k) {
    return k + 1 < scene.dimensions ? std::max(1L, std::lround(opening.size[k] / scene.spacing))
                                    : 1;
  };
  const auto share = [&](int k, std::int64_t n) {
    return (static_cast<double>(n) + 0.5) / static_cast<double>(count(k)) - 0.5;
  };
  const std::vector<Region> solids = solid_regions(scene);
  const auto is_clear = [&](const Point& point) {
    for (std::size_t k = 0; k < solids.size(); ++k) {
      const int side = scene.solids[k].container && solids[k].side(middle) < 0 ? -1 : 1;
      if (solids[k].side(point, wall_clearance * scene.spacing) != side) return false;
    }
    return true;
  };

  Layer layer;
  double places = 0;
  for (std::int64_t n = 0; n < count(0) * count(1); ++n) {
    const double x = share(0, n % count(0));
    const double y = share(1, n / count(0));
    if (opening.round && x * x + y * y > 0.25) continue;
    ++places;
    const Point point =
        middle + (x * opening.size[0]) * spans[0] + (y * opening.size[1]) * spans[1];
    if (is_clear(point)) layer.points.push_back(point);
  }
  if (layer.points.empty()) {
    throw InputError(emitter.source +
                     ": this emitter lies in a solid or faces a wall; move or turn it");
  }
  layer.pitch = places * scene.particle_volume * std::pow(scene.spacing, scene.dimensions) /
                area_of(opening, scene.dimensions);
  return layer;
}

double most_emitted(const Scene& scene) {
  double volume = 0;
  for (const Emitter& emitter : scene.emitters) {
    const double seconds =
        std::min(emitter.stop.value_or(scene.duration), scene.duration) - emitter.start;
    volume += area_of(emitter.opening, scene.dimensions) *
              std::max(top_speed(emitter) * seconds, scene.spacing);
  }
  return volume / (scene.particle_volume * std::pow(scene.spacing, scene.dimensions));
}

std::size_t add_openings(StageWriter& writer, const Scene& scene, double radius) {
  (scene.dimensions == 2 ? add_zones<2> : add_zones<3>)(writer, scene, radius);
  std::vector<Nozzle<float>> nozzles;
  std::size_t most = 0;
  for (const Emitter& emitter : scene.emitters) {
    const Layer layer = layer_of(emitter, scene);
    const Signal<float> speeds = writer.add_signal(emitter.variation, 1, {{emitter.speed, 0, 0}});
    nozzles.push_back({.speeds = speeds,
                       .start = narrow(emitter.start),
                       .stop = narrow(emitter.stop.value_or(1e30)),
                       .pitch = narrow(layer.pitch),
                       .first_point = writer.next_record(),
                       .points = static_cast<float>(layer.points.size()),
                       .direction = narrow(point_of(emitter.opening.direction)),
                       .material = static_cast<float>(emitter.material)});
    for (const Point& point : layer.points) writer.add_record(point - writer.origin, 0);
    most += layer.points.size();
  }
  writer.directory.nozzles = writer.add(nozzles);
  return most;
}

}  // namespace riada
