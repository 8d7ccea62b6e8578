#pragma once

#include "simulation/engine.hpp"

namespace riada {

/// Accounts for the particles. It remembers on which side of each wall they began. Of several
/// ranks, each remembers that for the ids that leave its number as their remainder.
class Registry {
 public:
  Registry(const Scene& scene, const Setup& setup);

  [[nodiscard]] Census count(Engine& engine) const;

 private:
  struct Sighting {
    std::uint64_t id;
    std::uint32_t sides;
  };

  /// Of the particles whose ids this rank keeps track of, wherever they are.
  [[nodiscard]] std::vector<Sighting> sightings(const Particles& particles, const Setup& setup,
                                                const std::vector<Pose>& poses) const;

  std::optional<Domain> domain_;
  std::vector<Region> solids_;
  std::vector<std::uint32_t> first_sides_;  ///< By id over the number of ranks.
  std::vector<std::uint32_t> emitter_sides_;
};

}  // namespace riada
