#pragma once

#include "simulation/engine.hpp"

namespace riada {

/// Accounts for the particles. It remembers on which side of each wall they began.
class Registry {
 public:
  Registry(const Scene& scene, const Setup& setup);

  [[nodiscard]] Census count(Engine& engine) const;

 private:
  /// A digest of which solids a point is inside. It changes if a wall is passed.
  [[nodiscard]] std::uint32_t sides_of(const Point& point, const std::vector<Pose>& poses) const;

  std::optional<Domain> domain_;
  std::vector<Region> solids_;
  std::vector<std::uint32_t> first_sides_;  ///< By id.
  std::vector<std::uint32_t> emitter_sides_;
};

}  // namespace riada
