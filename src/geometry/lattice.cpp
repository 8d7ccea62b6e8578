#include "geometry/lattice.hpp"

#include "geometry/region.hpp"

namespace riada {

Tile lattice_of(const Fluid& fluid, const Scene& scene) {
  const Box own = bounds_of(fluid.shape, scene.dimensions);
  const Box trim =
      fluid.within ? bounds_of(scene.solids[*fluid.within].shape, scene.dimensions) : own;
  Tile tile{point_of(own.min)};
  if (const auto* sphere = std::get_if<Sphere>(&fluid.shape))
    tile.anchor = point_of(sphere->center);
  if (const auto* cylinder = std::get_if<Cylinder>(&fluid.shape))
    tile.anchor = point_of(cylinder->from);
  const Vector periods = periods_of(scene);
  for (int a = 0; a < scene.dimensions; ++a) {
    tile.anchor[a] += scene.spacing / 2;
    const Box& limit = periods[a] > 0 ? own : trim;
    const double low = (std::max(own.min[a], limit.min[a]) - tile.anchor[a]) / scene.spacing;
    const double high = (std::min(own.max[a], limit.max[a]) - tile.anchor[a]) / scene.spacing;
    tile.first[a] = std::llround(std::ceil(low - on_surface));
    tile.end[a] =
        std::max<std::int64_t>(std::llround(std::floor(high + on_surface)) + 1, tile.first[a]);
    // Fluid past one period would lie on top of the first.
    if (periods[a] > 0)
      tile.end[a] = std::min<std::int64_t>(
          tile.end[a], tile.first[a] + std::llround(periods[a] / scene.spacing));
  }
  return tile;
}

}  // namespace riada
