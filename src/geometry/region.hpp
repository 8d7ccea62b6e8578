#pragma once

#include <algorithm>
#include <vector>

#include "geometry/point.hpp"
#include "physics/walls.hpp"
#include "riada/scene.hpp"

namespace riada {

/// The length of each periodic axis, and 0 for the others.
Vector periods_of(const Scene& scene);

Box bounds_of(const Shape& shape, int dimensions);
Box enclose(const Box& a, const Box& b);
double volume_of(const Shape& shape, int dimensions);

/// A shape of a scene, for questions on the host. It repeats along periodic axes. It has no faces
/// across one if it spans the period, or if it is a container.
class Region {
 public:
  Region(const Shape& shape, const Scene& scene, bool container = false);

  /// Negative inside.
  [[nodiscard]] double distance(const Point& point) const {
    return convex_.sight(convex_.offset_of(point)).distance;
  }

  /// How far it is to the surface, from a point inside and along a unit vector.
  [[nodiscard]] double exit(const Point& point, const Point& direction) const;

  /// The nearest point that is `margin` or more from the surface, on the same side.
  [[nodiscard]] Point cleared(const Point& point, double margin) const;

  [[nodiscard]] const Convex<double, 3>& convex() const { return convex_; }

  /// Its row in the table of solids.
  [[nodiscard]] std::vector<float> barrier(const Vector& origin, Wall wall) const;

 private:
  template <int D>
  [[nodiscard]] Convex<float, D> narrowed(const Vector& origin) const;

  void add_bound(const Point& axis, bool along, double half_width);
  void open_ends(int axis);

  int dimensions_;
  int bounds_ = 0;
  Convex<double, 3> convex_;
};

/// The scene's solids, in its order.
std::vector<Region> solid_regions(const Scene& scene);

}  // namespace riada
