#include "geometry/filling.hpp"

#include <fmt/format.h>

#include "neighbors/cpu_index.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

// In spacings.
constexpr double on_surface = 1e-6;
constexpr double wall_clearance =
    0.02;  // Nearer than this, a float cannot tell the sides of a wall apart.
constexpr double block_clearance = 0.25;

/// A box of lattice points: `first` and `end` count spacings from the point `anchor`.
struct Tile {
  Point anchor;
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> end{1, 1, 1};

  [[nodiscard]] double size() const {
    return static_cast<double>(end[0] - first[0]) * static_cast<double>(end[1] - first[1]) *
           static_cast<double>(end[2] - first[2]);
  }
};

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

/// What one tile holds.
struct Harvest {
  std::vector<Seed> seeds;
  std::size_t in_solids = 0;
  std::size_t in_earlier_blocks = 0;
  std::size_t uncontained = 0;
};

class Filler {
 public:
  explicit Filler(const Scene& scene)
      : scene_(scene), solids_(solid_regions(scene)), gravity_(borne_gravity(scene)) {
    for (const Fluid& fluid : scene.fluids) blocks_.emplace_back(fluid.shape, scene);
  }

  /// Halves a lattice into small tiles, and drops those that miss the block.
  void split(std::uint32_t block, const Tile& tile, std::vector<Tile>& tiles) const {
    const Point span =
        Point::of([&](int a) { return static_cast<double>(tile.end[a] - tile.first[a] - 1); });
    const Point middle = at(tile, tile.first) + (scene_.spacing / 2) * span;
    if (tile.size() == 0 ||
        distance(block, middle) > scene_.spacing * (length(span) / 2 + on_surface))
      return;
    if (tile.size() <= 32768) return tiles.push_back(tile);
    const auto axis = std::max_element(span.components, span.components + 3) - span.components;
    Tile lower = tile;
    Tile upper = tile;
    lower.end[axis] = upper.first[axis] = (tile.first[axis] + tile.end[axis]) / 2;
    split(block, lower, tiles);
    split(block, upper, tiles);
  }

  [[nodiscard]] Harvest harvest(std::uint32_t block, const Tile& tile) const {
    Harvest found;
    for (std::int64_t z = tile.first[2]; z < tile.end[2]; ++z) {
      for (std::int64_t y = tile.first[1]; y < tile.end[1]; ++y) {
        for (std::int64_t x = tile.first[0]; x < tile.end[0]; ++x)
          try_point(block, at(tile, {x, y, z}), found);
      }
    }
    return found;
  }

 private:
  [[nodiscard]] Point at(const Tile& tile, const std::array<std::int64_t, 3>& index) const {
    return Point::of(
        [&](int a) { return tile.anchor[a] + static_cast<double>(index[a]) * scene_.spacing; });
  }

  /// To a block as its container trims it. Negative inside, and outside never too large.
  [[nodiscard]] double distance(std::size_t block, const Point& point) const {
    const std::optional<std::size_t> within = scene_.fluids[block].within;
    const double own = blocks_[block].distance(point);
    return within ? std::max(own, solids_[*within].distance(point)) : own;
  }

  void try_point(std::uint32_t block, const Point& point, Harvest& found) const {
    if (distance(block, point) > on_surface * scene_.spacing) return;
    bool contained = false;
    for (std::size_t k = 0; k < solids_.size(); ++k) {
      const double gap = solids_[k].distance(point) / scene_.spacing;
      contained = contained || gap < 0;
      if (gap > wall_clearance || (scene_.solids[k].container && gap < -wall_clearance)) continue;
      found.in_solids += scene_.solids[k].container ? 0 : 1;
      return;
    }
    for (std::size_t earlier = 0; earlier < block; ++earlier) {
      if (distance(earlier, point) > block_clearance * scene_.spacing) continue;
      ++found.in_earlier_blocks;
      return;
    }
    found.uncontained += contained ? 0 : 1;
    found.seeds.push_back({fitted(point), static_cast<float>(head(block, point)), block,
                           point_of(scene_.fluids[block].velocity)});
  }

  /// Moves a point out to half a spacing from the walls, where they balance its neighbours. In a
  /// gap too narrow for that, it stays.
  [[nodiscard]] Point fitted(const Point& point) const {
    Point moved = point;
    for (const Region& solid : solids_)
      moved = solid.cleared(moved, (0.5 - on_surface) * scene_.spacing);
    const auto safe = [&](const Region& solid) {
      return solid.distance(moved) * std::copysign(1, solid.distance(point)) >
             wall_clearance * scene_.spacing;
    };
    return length(moved - point) == 0 || std::all_of(solids_.begin(), solids_.end(), safe) ? moved
                                                                                           : point;
  }

  /// How far the drawn fluid reaches from a point of a block, through any blocks that touch.
  [[nodiscard]] double reach(std::size_t block, const Point& point, const Point& direction) const {
    double travelled = 0;
    for (std::size_t hops = 0; block < blocks_.size() && hops < blocks_.size(); ++hops) {
      const Point here = point + travelled * direction;
      const std::optional<std::size_t> within = scene_.fluids[block].within;
      const double own = blocks_[block].exit(here, direction);
      travelled += within ? std::min(own, solids_[*within].exit(here, direction)) : own;
      const Point beyond = point + (travelled + block_clearance * scene_.spacing) * direction;
      const std::size_t left = block;
      for (block = 0; block < blocks_.size() && (block == left || distance(block, beyond) > 0);)
        ++block;
    }
    return travelled;
  }

  [[nodiscard]] double head(std::size_t block, const Point& point) const {
    const double g = length(gravity_);
    if (g == 0 || solids_.empty()) return 0;
    const Point down = (1 / g) * gravity_;
    const Point below = point + (reach(block, point, down) + scene_.spacing / 2) * down;
    const auto bears = [&](const Region& solid) {
      return (solid.distance(below) < 0) != (solid.distance(point) < 0);
    };
    return std::any_of(solids_.begin(), solids_.end(), bears) ? g * reach(block, point, -1.0 * down)
                                                              : 0;
  }

  const Scene& scene_;
  std::vector<Region> solids_;
  std::vector<Region> blocks_;
  Point gravity_;
};

std::optional<Box> container_bounds(const Scene& scene) {
  std::optional<Box> bounds;
  for (const Solid& solid : scene.solids) {
    const Box own = bounds_of(solid.shape, scene.dimensions);
    if (solid.container) bounds = enclose(bounds.value_or(own), own);
  }
  return bounds;
}

}  // namespace

Point borne_gravity(const Scene& scene) {
  return Point::of([&](int a) { return periods_of(scene)[a] > 0 ? 0 : scene.gravity[a]; });
}

double estimate_particles(const Scene& scene) {
  double count = 0;
  for (const Fluid& fluid : scene.fluids) {
    const double lattice = lattice_of(fluid, scene).size();
    const double by_volume =
        volume_of(fluid.shape, scene.dimensions) / std::pow(scene.spacing, scene.dimensions);
    count += std::holds_alternative<Box>(fluid.shape) ? lattice : std::min(lattice, by_volume);
  }
  return count;
}

Filling fill(const Scene& scene) {
  const Filler filler(scene);
  const std::optional<Box> containers = container_bounds(scene);
  Filling filling{{}, containers, {}};
  filling.seeds.reserve(static_cast<std::size_t>(estimate_particles(scene)));
  for (std::uint32_t block = 0; block < scene.fluids.size(); ++block) {
    std::vector<Tile> tiles;
    filler.split(block, lattice_of(scene.fluids[block], scene), tiles);
    std::vector<Harvest> parts(tiles.size());
    parallel_each(
        tiles.size(), [&](std::size_t k) { parts[k] = filler.harvest(block, tiles[k]); }, 1);

    const std::size_t before = filling.seeds.size();
    Harvest total;
    for (const Harvest& part : parts) {
      filling.seeds.insert(filling.seeds.end(), part.seeds.begin(), part.seeds.end());
      total.in_solids += part.in_solids;
      total.in_earlier_blocks += part.in_earlier_blocks;
      total.uncontained += part.uncontained;
    }
    const std::string& source = scene.fluids[block].source;
    if (filling.seeds.size() == before && total.in_earlier_blocks == 0) {
      throw InputError(
          source +
          (total.in_solids > 0
               ? ": this fluid lies wholly inside a solid; move it, or give the solid container = "
                 "true"
               : ": this fluid holds no particle; enlarge or move it, or reduce the spacing"));
    }
    const auto warn = [&](std::size_t count, std::string_view what) {
      if (count > 0)
        filling.warnings.push_back(
            fmt::format("{}: {} particles of this fluid {}", source, count, what));
    };
    warn(total.in_solids, "lie inside a solid, and are left out");
    warn(total.in_earlier_blocks, "lie in an earlier block, and are left out");
    warn(containers ? total.uncontained : 0,
         "start outside every container; `within` would leave them out");
    if (total.uncontained > 0) filling.enclosure.reset();
  }
  return filling;
}

}  // namespace riada
