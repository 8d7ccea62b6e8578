#pragma once

#include "geometry/region.hpp"

namespace riada {

/// The particles of a cloud, for searches. Each stands for a cube one spacing wide.
class Swarm {
 public:
  /// Throws InputError if the particles lie at a spacing far from the scene's.
  Swarm(const Fluid& fluid, const Scene& scene);

  /// Whether a point is within `margin` of a cube.
  [[nodiscard]] bool touches(const Point& point, double margin) const;

  /// Whether an earlier particle lies at the same spot.
  [[nodiscard]] bool repeats(std::uint32_t particle) const;

  /// For each particle, the last one that is reached by steps of about a spacing in a direction.
  [[nodiscard]] std::vector<std::uint32_t> ends_toward(const Point& direction) const;

  [[nodiscard]] std::size_t size() const { return cloud_.positions.size(); }
  [[nodiscard]] Point at(std::uint32_t particle) const {
    return point_of(cloud_.positions[particle]);
  }

 private:
  /// Tells `visit(particle, distance)` of those within `reach`, which it may lower.
  template <class Visit>
  void each_near(const Point& point, const double& reach, const Visit& visit) const;

  [[nodiscard]] double own_spacing(int dimensions) const;

  const Cloud& cloud_;
  double spacing_;
  Convex<double, 3> extent_;
  Tree tree_;
};

}  // namespace riada
