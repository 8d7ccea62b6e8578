#pragma once

#include "geometry/region.hpp"

namespace riada {

/// Finds among many shapes of a scene the few that matter at a place.
class Atlas {
 public:
  /// Of the scene's fluids, or of its solids.
  template <class Part>
  Atlas(const std::vector<Part>& parts, const Scene& scene)
      : tree_(parts.size(), [&](std::size_t k) { return reach_of(parts[k].shape, scene); }) {}

  /// Their numbers, rising. Any other shape is clear of the box by `margin` and half a spacing.
  [[nodiscard]] std::vector<std::uint32_t> near(const Box& box, double margin = 0) const {
    // The distance to a convex shape counts short by up to the root of 3, beyond a corner.
    const auto gap = [&](const Box& other) { return gap_between(box, other) / 2; };
    std::vector<std::uint32_t> found;
    tree_.search(margin, gap, [&](std::uint32_t k) { found.push_back(k); });
    std::ranges::sort(found);
    return found;
  }

  [[nodiscard]] std::vector<std::uint32_t> near(const Point& point, double margin = 0) const {
    return near(box_at(point), margin);
  }

 private:
  static Box reach_of(const Shape& shape, const Scene& scene) {
    Box box = bounds_of(shape, scene.dimensions);
    for (int a = 0; a < 3; ++a) {
      const double more = periods_of(scene)[a] > 0 ? endless : scene.spacing;
      box.min[a] -= more;
      box.max[a] += more;
    }
    return box;
  }

  Tree tree_;
};

}  // namespace riada
