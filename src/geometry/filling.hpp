#pragma once

#include <cstdint>

#include "cluster/team.hpp"
#include "geometry/mesh_checks.hpp"
#include "geometry/region.hpp"

namespace riada {

/// A particle at the start.
struct Seed {
  Point position;
  float head;  ///< See Site::head. 0 in fluid that nothing holds up.
  std::uint32_t block;
  Point velocity;
  std::uint64_t id;
};

struct Filling {
  std::vector<Seed> seeds;       ///< This rank's.
  std::optional<Box> enclosure;  ///< Around the containers, if they hold all the fluid.
  std::vector<std::string> warnings;
  bool sealed = false;      ///< There is fluid, and it has no free surface.
  std::uint64_t count = 0;  ///< The seeds of all ranks.
};

/// About how many particles `fill` will try, found without placing any.
double estimate_particles(const Scene& scene);

/// Puts particles on the lattices of the fluid blocks, and where their clouds have them. Throws
/// InputError if a block is left empty, or a cloud has another spacing than the scene. Each rank
/// gets some tiles from all over, with the ids that one process would give them.
Filling fill(const Scene& scene, Team& team = Team::alone());

/// The part of gravity that a wall can bear: none along a periodic axis.
Point borne_gravity(const Scene& scene);

}  // namespace riada
