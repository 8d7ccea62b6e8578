#include "geometry/site.hpp"

#include "geometry/filling.hpp"
#include "geometry/lattice.hpp"
#include "geometry/opening.hpp"

namespace riada {
namespace {

// In spacings.
constexpr double wall_clearance = 0.02;  // Nearer, a float cannot tell the sides of a wall apart.
constexpr double block_clearance = 0.25;
constexpr double thin_gap = 0.6;  // An empty lattice point this near a wall is no free surface.

/// Whether a point lies just past an opening, with the flow (`way` = 1) or against it (-1).
bool is_past(const Opening& opening, double way, const Point& point, const Scene& scene) {
  const Point flow = point_of(opening.direction);
  const Point offset = point - point_of(opening.center);
  const auto [wide, high] = spans_of(opening);
  const double slack = thin_gap * scene.spacing;
  const double x = abs(dot(offset, wide)) / (opening.size[0] / 2 + slack);
  const double y = abs(dot(offset, high)) / (opening.size[1] / 2 + slack);
  const double depth = way * dot(offset, flow);
  return depth > -slack && depth < scene.spacing + slack &&
         (opening.round ? std::hypot(x, y) : std::max(x, y)) < 1;
}

}  // namespace

Site::Site(const Scene& scene)
    : scene_(scene),
      solids_(solid_regions(scene)),
      solid_places_(scene.solids, scene),
      block_places_(scene.fluids, scene),
      gravity_(borne_gravity(scene)) {
  for (const Fluid& fluid : scene.fluids) {
    blocks_.emplace_back(fluid, scene);
    swarms_.push_back(fluid.cloud ? std::make_unique<Swarm>(fluid, scene) : nullptr);
  }
}

int Site::side(std::size_t block, const Point& point, double margin) const {
  const std::optional<std::size_t> within = scene_.fluids[block].within;
  const Swarm* swarm = swarms_[block].get();
  const int own = !swarm                          ? blocks_[block].side(point, margin)
                  : swarm->touches(point, margin) ? 0
                                                  : 1;
  return within && own < 1 ? std::max(own, solids_[*within].side(point, margin)) : own;
}

Fate Site::fate(std::size_t block, const Point& point) const {
  if (side(block, point, on_surface * scene_.spacing) > 0) return Fate::outside;
  bool contained = false;
  for (const std::size_t k : solid_places_.near(point)) {
    const int side = solids_[k].side(point, wall_clearance * scene_.spacing);
    const bool container = scene_.solids[k].container;
    if (side == 0 || (side < 0 && !container)) return container ? Fate::outside : Fate::in_solid;
    contained = contained || side < 0;
  }
  for (const std::size_t other : block_places_.near(point)) {
    if (other < block && side(other, point, block_clearance * scene_.spacing) <= 0)
      return Fate::in_earlier_block;
  }
  return contained ? Fate::contained : Fate::uncontained;
}

bool Site::is_clear(std::size_t block, const Point& point, double radius) const {
  if (const int own = side(block, point, radius); own >= 0) return own > 0;
  for (const std::size_t other : block_places_.near(point, radius)) {
    if (other < block && side(other, point, radius) == 0) return false;
  }
  return std::ranges::none_of(solid_places_.near(point, radius),
                              [&](std::size_t k) { return solids_[k].side(point, radius) == 0; });
}

Point Site::fitted(const Point& point) const {
  const std::vector<std::uint32_t> near = solid_places_.near(point, scene_.spacing);
  Point moved = point;
  for (const std::size_t k : near)
    moved = solids_[k].cleared(moved, (0.5 - on_surface) * scene_.spacing);
  const auto safe = [&](std::size_t k) {
    return solids_[k].side(moved, wall_clearance * scene_.spacing) != 0 &&
           !solids_[k].parts(point, moved);
  };
  return length(moved - point) == 0 || std::ranges::all_of(near, safe) ? moved : point;
}

/// How far the drawn fluid reaches from a point of a block, through any blocks that touch.
Site::Reach Site::reach(std::size_t block, const Point& point, const Point& direction) const {
  Reach found;
  double& travelled = found.length;
  for (std::size_t hops = 0; hops < blocks_.size(); ++hops) {
    const Point here = point + travelled * direction;
    const std::optional<std::size_t> within = scene_.fluids[block].within;
    const double own = blocks_[block].exit(here, direction);
    const double stretch = within ? std::min(own, solids_[*within].exit(here, direction)) : own;
    travelled += stretch;
    found.weight += stretch * heaviness(block);
    const Point beyond = point + (travelled + block_clearance * scene_.spacing) * direction;
    const std::vector<std::uint32_t> near = block_places_.near(beyond);
    const auto next = std::ranges::find_if(near, [&](std::size_t other) {
      return other != block && !swarms_[other] && side(other, beyond, 0) <= 0;
    });
    if (next == near.end()) break;
    block = *next;
  }
  return found;
}

/// Whether a solid holds up the fluid that runs from a point down to `bottom`.
bool Site::is_borne(const Point& point, const Point& bottom) const {
  const Point step = (scene_.spacing / 2) * direction_of(gravity_);
  const Box column = enclose(box_at(point), box_at(bottom + step));
  return std::ranges::any_of(solid_places_.near(column), [&](std::size_t k) {
    const Region& solid = solids_[k];
    return solid.parts(bottom - step, bottom + step) ||
           (solid.side(bottom + step) < 0) != (solid.side(point) < 0);
  });
}

double Site::head(std::size_t block, const Point& point) const {
  if (length(gravity_) == 0 || solids_.empty()) return 0;
  const Point down = direction_of(gravity_);
  if (!is_borne(point, point + reach(block, point, down).length * down)) return 0;
  return length(gravity_) * reach(block, point, -1.0 * down).weight;
}

std::vector<double> Site::heads(const Swarm& swarm) const {
  std::vector<double> heads(swarm.size());
  if (length(gravity_) == 0 || solids_.empty()) return heads;
  const Point down = direction_of(gravity_);
  const Point half = (scene_.spacing / 2) * down;
  const std::vector<std::uint32_t> tops = swarm.ends_toward(-1.0 * down);
  const std::vector<std::uint32_t> bottoms = swarm.ends_toward(down);
  std::vector<bool> borne(tops.size());
  for (std::uint32_t k = 0; k < tops.size(); ++k)
    borne[k] = bottoms[k] == k && is_borne(swarm.at(k), swarm.at(k) + half);
  for (std::uint32_t k = 0; k < tops.size(); ++k)
    heads[k] = borne[bottoms[k]] ? dot(gravity_, swarm.at(k) - swarm.at(tops[k]) + half) : 0;
  return heads;
}

bool Site::is_empty(const Point& beside, const Point& particle) const {
  for (const std::size_t block : block_places_.near(beside)) {
    const double margin = swarms_[block] ? block_clearance : on_surface;
    if (side(block, beside, margin * scene_.spacing) <= 0) return false;
  }
  const auto walls_off = [&](std::size_t k) {
    const Region& solid = solids_[k];
    return solid.side(beside, thin_gap * scene_.spacing) == 0 || solid.parts(particle, beside);
  };
  const auto feeds = [&](const Emitter& in) { return is_past(in.opening, -1, beside, scene_); };
  const auto drains = [&](const Outlet& out) { return is_past(out.opening, 1, beside, scene_); };
  return std::ranges::none_of(solid_places_.near(beside, scene_.spacing), walls_off) &&
         std::ranges::none_of(scene_.emitters, feeds) &&
         std::ranges::none_of(scene_.outlets, drains);
}

bool Site::is_exposed(const Point& point) const {
  for (int a = 0; a < scene_.dimensions; ++a) {
    const Point step = scene_.spacing * along_axis(a);
    if (is_empty(point + step, point) || is_empty(point - step, point)) return true;
  }
  return false;
}

bool Site::is_contained(const Point& point) const {
  return std::ranges::any_of(solid_places_.near(point), [&](std::size_t k) {
    return scene_.solids[k].container && solids_[k].side(point) < 0;
  });
}

}  // namespace riada
