#include "geometry/filling.hpp"

#include <fmt/format.h>

#include <atomic>

#include "geometry/lattice.hpp"
#include "geometry/site.hpp"
#include "neighbors/cpu_index.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

using Index = std::array<std::int64_t, 3>;

constexpr std::size_t most_in_tile = 32768;
constexpr std::int64_t cell_side = 4;  // Points. Where no surface is near, a cell has one fate.

/// What a tile, or a part of a cloud, holds.
struct Harvest {
  std::vector<Seed> seeds;
  std::array<std::uint64_t, 6> counts{};

  std::uint64_t& count(Fate fate) { return counts[static_cast<std::size_t>(fate)]; }
};

/// Fills one block.
class Filler {
 public:
  Filler(const Scene& scene, const Site& site, std::uint32_t block, const Team& team,
         std::atomic<bool>& exposed)
      : scene_(scene), site_(site), block_(block), team_(team), exposed_(exposed) {}

  /// Those that other ranks take are left empty.
  [[nodiscard]] std::vector<Harvest> harvests() const {
    if (const auto& cloud = scene_.fluids[block_].cloud) return harvests_of(*cloud);
    std::vector<Tile> tiles;
    split(lattice_of(scene_.fluids[block_], scene_), tiles);
    std::vector<Harvest> parts(tiles.size());
    each_own(tiles.size(), [&](std::size_t k) { parts[k] = harvest(tiles[k]); });
    return parts;
  }

 private:
  void each_own(std::size_t parts, const auto& body) const {
    const auto if_own = [&](std::size_t k) {
      if (static_cast<int>((k + block_) % team_.ranks()) == team_.rank()) body(k);
    };
    parallel_each(parts, if_own, 1);
  }

  /// Halves a lattice into small tiles, and drops those that miss the block.
  void split(const Tile& tile, std::vector<Tile>& tiles) const {
    const Point span = tile.span();
    const double radius = scene_.spacing * (length(span) / 2 + on_surface);
    if (tile.size() == 0 || site_.side(block_, tile.middle(scene_.spacing), radius) > 0) return;
    if (tile.size() <= most_in_tile) return tiles.push_back(tile);
    const auto axis = std::max_element(span.components, span.components + 3) - span.components;
    Tile lower = tile;
    Tile upper = tile;
    lower.end[axis] = upper.first[axis] = (tile.first[axis] + tile.end[axis]) / 2;
    split(lower, tiles);
    split(upper, tiles);
  }

  /// Of all the points of the cell that starts here, if no surface is within a spacing of any.
  [[nodiscard]] std::optional<Fate> common_fate(const Tile& tile, const Index& first) const {
    Tile cell{tile.anchor, first};
    for (int a = 0; a < 3; ++a) cell.end[a] = std::min(first[a] + cell_side, tile.end[a]);
    const Point middle = cell.middle(scene_.spacing);
    if (!site_.is_clear(block_, middle, scene_.spacing * (length(cell.span()) / 2 + 1))) return {};
    return site_.fate(block_, middle);
  }

  [[nodiscard]] Harvest harvest(const Tile& tile) const {
    // Far from surfaces, a point takes its fate from its cell and its head from the point below.
    const int up = scene_.dimensions - 1;
    const Point gravity = borne_gravity(scene_);
    const bool upright = length(gravity) == abs(gravity[up]);
    const Index size{tile.end[0] - tile.first[0], tile.end[1] - tile.first[1],
                     tile.end[2] - tile.first[2]};
    std::vector<std::optional<Fate>> cells(size[0] * size[1]);
    std::vector<double> heads(size[0] * size[1]);

    Harvest found;
    for (std::int64_t k = 0; k < size[0] * size[1] * size[2]; ++k) {
      const Index step{k % size[0], k / size[0] % size[1], k / size[0] / size[1]};
      const Index index{tile.first[0] + step[0], tile.first[1] + step[1], tile.first[2] + step[2]};
      std::optional<Fate>& common = cells[step[0] / cell_side + step[1] / cell_side * size[0]];
      if (std::ranges::all_of(step, [](std::int64_t s) { return s % cell_side == 0; }))
        common = common_fate(tile, index);

      const Point point = tile.at(index, scene_.spacing);
      const Fate fate = common ? *common : site_.fate(block_, point);
      ++found.count(fate);
      if (!is_kept(fate)) continue;
      double& head = heads[step[0] + (up == 2 ? step[1] * size[0] : 0)];
      if (!common || !upright || step[up] == 0)
        head = site_.head(block_, point);
      else if (head > 0)
        head += gravity[up] * scene_.spacing * site_.heaviness(block_);
      if (!common) look_around(point);
      found.seeds.push_back(seed(common ? point : site_.fitted(point), head));
    }
    return found;
  }

  [[nodiscard]] std::vector<Harvest> harvests_of(const Cloud& cloud) const {
    const Swarm& swarm = site_.swarm(block_);
    const std::vector<double> heads = site_.heads(swarm);
    const std::size_t count = cloud.positions.size();
    std::vector<Harvest> parts(count / most_in_tile + 1);
    const auto harvest_part = [&](std::size_t part) {
      for (std::size_t k = part * most_in_tile; k < std::min((part + 1) * most_in_tile, count);
           ++k) {
        const Fate fate = swarm.repeats(k) ? Fate::repeated : site_.fate(block_, swarm.at(k));
        ++parts[part].count(fate);
        if (!is_kept(fate)) continue;
        look_around(swarm.at(k));
        Seed& added =
            parts[part].seeds.emplace_back(seed(swarm.at(k), heads[k] * site_.heaviness(block_)));
        if (!cloud.velocities.empty()) added.velocity += point_of(cloud.velocities[k]);
      }
    };
    each_own(parts.size(), harvest_part);
    return parts;
  }

  [[nodiscard]] Seed seed(const Point& position, double head) const {
    return {position, static_cast<float>(head), block_, point_of(scene_.fluids[block_].velocity)};
  }

  void look_around(const Point& point) const {
    if (!exposed_ && site_.is_exposed(point)) exposed_ = true;
  }

  const Scene& scene_;
  const Site& site_;
  std::uint32_t block_;
  const Team& team_;
  std::atomic<bool>& exposed_;  // Whether any block has shown a free surface.
};

/// Adds a block's seeds, and gives the counts of all ranks.
Harvest gather(const std::vector<Harvest>& parts, Team& team, Filling& filling) {
  std::vector<std::uint64_t> sizes(parts.size());
  std::ranges::transform(parts, sizes.begin(),
                         [](const Harvest& part) { return part.seeds.size(); });
  team.add(sizes);
  Harvest total;
  for (std::size_t k = 0; k < parts.size(); filling.count += sizes[k++]) {
    for (std::uint64_t id = filling.count; const Seed& seed : parts[k].seeds)
      filling.seeds.emplace_back(seed).id = id++;
    std::ranges::transform(total.counts, parts[k].counts, total.counts.begin(), std::plus{});
  }
  team.add(total.counts);
  return total;
}

std::optional<Box> container_bounds(const Scene& scene) {
  std::optional<Box> bounds;
  for (const Solid& solid : scene.solids) {
    const Box own = bounds_of(solid.shape, scene.dimensions);
    if (solid.container) bounds = enclose(bounds.value_or(own), own);
  }
  return bounds;
}

[[noreturn]] void refuse_empty(const Fluid& fluid, const Scene& scene, bool in_solid) {
  std::string_view problem = "holds no particle; enlarge or move it, or reduce the spacing";
  if (in_solid) {
    problem = "lies wholly inside a solid; move it, or give the solid container = true";
  } else if (fluid.within && std::holds_alternative<Mesh>(scene.solids[*fluid.within].shape)) {
    problem =
        "holds no particle within its container; move it, see that the mesh's file is whole, or if "
        "that mesh has walls of some thickness, make it a plain solid and leave out `within`";
  }
  throw InputError(fmt::format("{}: this fluid {}", fluid.source, problem));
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
    if (fluid.cloud)
      count += static_cast<double>(fluid.cloud->positions.size());
    else
      count += std::holds_alternative<Box>(fluid.shape) ? lattice : std::min(lattice, by_volume);
  }
  return count;
}

Filling fill(const Scene& scene, Team& team) {
  const Site site(scene);
  const std::optional<Box> containers = container_bounds(scene);
  Filling filling{{}, containers, mesh_warnings(scene)};
  filling.seeds.reserve(static_cast<std::size_t>(estimate_particles(scene) / team.ranks()));
  std::atomic<bool> exposed = false;
  for (std::uint32_t block = 0; block < scene.fluids.size(); ++block) {
    const std::uint64_t before = filling.count;
    Harvest total = gather(Filler(scene, site, block, team, exposed).harvests(), team, filling);
    const Fluid& fluid = scene.fluids[block];
    if (filling.count == before && total.count(Fate::in_earlier_block) == 0)
      refuse_empty(fluid, scene, total.count(Fate::in_solid) > 0);
    const auto warn = [&](Fate fate, std::string_view what) {
      if (total.count(fate) == 0) return;
      filling.warnings.push_back(
          fmt::format("{}: {} particles of this fluid {}", fluid.source, total.count(fate), what));
    };
    warn(Fate::in_solid, "lie inside a solid, and are left out");
    warn(Fate::in_earlier_block, "lie in an earlier block, and are left out");
    warn(Fate::repeated, "lie at the spot of another, and are left out");
    if (containers)
      warn(Fate::uncontained, "start outside every container; `within` would leave them out");
    if (total.count(Fate::uncontained) > 0) filling.enclosure.reset();
  }
  for (const Emitter& emitter : scene.emitters) {
    const Opening& mouth = emitter.opening;
    if (!site.is_contained(point_of(mouth.center) + scene.spacing * point_of(mouth.direction)))
      filling.enclosure.reset();
  }
  filling.sealed = filling.count > 0 && !team.any(exposed);
  return filling;
}

}  // namespace riada
