#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "geometry/hull.hpp"
#include "physics/motion.hpp"
#include "riada/scene.hpp"

namespace riada {

/// The length of each periodic axis, and 0 for the others.
Vector periods_of(const Scene& scene);

Box bounds_of(const Shape& shape, int dimensions);
double volume_of(const Shape& shape, int dimensions);

/// A shape of a scene, for questions on the host. It repeats along periodic axes. It has no faces
/// across one if it spans the period, or if it is a container.
class Region {
 public:
  /// Of a solid.
  Region(const Shape& shape, const Scene& scene, bool container = false)
      : Region(shape, scene, container, container) {}

  Region(const Fluid& fluid, const Scene& scene) : Region(fluid.shape, scene, false, true) {}

  /// Negative inside. Far from a fine mesh it is slow, and `side` is not.
  [[nodiscard]] double distance(const Point& point) const;

  /// -1 inside, 1 outside, and 0 within `margin` of the surface.
  [[nodiscard]] int side(const Point& point, double margin = 0) const;

  /// Whether the surface lies between two points that are close together.
  [[nodiscard]] bool parts(const Point& from, const Point& to) const;

  /// How far it is to the surface, from a point inside and along a unit vector.
  [[nodiscard]] double exit(const Point& point, const Point& direction) const;

  /// The nearest point that is `margin` or more from the surface, on the same side.
  [[nodiscard]] Point cleared(const Point& point, double margin) const;

  /// For a mesh it has no bounds and holds no inner box.
  [[nodiscard]] const Convex<double, 3>& convex() const { return convex_; }

  /// The faces of a mesh, but for those on periodic ends. Null for other shapes.
  [[nodiscard]] const Hull* walls() const { return walls_.get(); }

  /// A mesh goes straight on past its open ends, so a point beyond one stands for one just within.
  [[nodiscard]] Point within_ends(const Point& point) const;

  /// Whether a part of a mesh lies flat in one of those ends.
  [[nodiscard]] bool on_open_end(const Box& part) const;

 private:
  Region(const Shape& shape, const Scene& scene, bool container, bool capped);

  void add_bound(const Point& axis, bool along, double half_width);
  void open_ends(int axis);
  void open_mesh_ends(int axis, bool spans);
  [[nodiscard]] Point in_mesh(const Point& point) const;
  [[nodiscard]] Point cleared_of_mesh(const Point& point, double margin) const;

  int dimensions_;
  int bounds_ = 0;
  Convex<double, 3> convex_;
  std::shared_ptr<const Hull> body_;
  std::shared_ptr<const Hull> walls_;
  std::array<bool, 3> open_{};  // The axes along which a mesh has open ends.
};

/// The scene's solids, in its order.
std::vector<Region> solid_regions(const Scene& scene);

}  // namespace riada
