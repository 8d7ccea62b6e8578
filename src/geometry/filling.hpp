#pragma once

#include <cstdint>

#include "geometry/mesh_checks.hpp"
#include "geometry/region.hpp"

namespace riada {

/// A particle at the start.
struct Seed {
  Point position;
  float head;  ///< See Site::head. 0 in fluid that nothing holds up.
  std::uint32_t block;
  Point velocity;
};

struct Filling {
  std::vector<Seed> seeds;
  std::optional<Box> enclosure;  ///< Around the containers, if they hold all the fluid.
  std::vector<std::string> warnings;
  bool sealed = false;  ///< There is fluid, and it has no free surface.
};

/// About how many particles `fill` will try, found without placing any.
double estimate_particles(const Scene& scene);

/// Puts particles on the lattices of the fluid blocks, and where their clouds have them. Throws
/// InputError if a block is left empty, or a cloud has another spacing than the scene.
Filling fill(const Scene& scene);

/// The part of gravity that a wall can bear: none along a periodic axis.
Point borne_gravity(const Scene& scene);

}  // namespace riada
