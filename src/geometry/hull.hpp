#pragma once

#include "geometry/face.hpp"
#include "geometry/tree.hpp"

namespace riada {

/// Where a search met a face.
struct Touch {
  const Face* face;
  Point point;
  double distance;
};

/// Faces that can be searched. Their fronts are outside. In 2D they form an upright band from
/// z = -0.5 to 0.5, so that the same searches serve.
struct Hull {
  Hull(std::vector<Face> all, int dimensions);

  /// The closest point of the surface, if that is within `reach`.
  [[nodiscard]] std::optional<Touch> nearest(const Point& point, double reach = endless) const;

  /// Whether any of the surface is within `reach`. It is much faster than `nearest`.
  [[nodiscard]] bool touches(const Point& point, double reach) const;

  /// The first face within `reach` along a unit vector. With `leaving`, only those met from behind.
  [[nodiscard]] std::optional<Touch> first_hit(const Point& origin, const Point& direction,
                                               double reach = endless, bool leaving = false) const;

  /// Follows one of three rays out, of which 0 is the shortest. It tells `count(face, turn)` of
  /// each face but sheets: 1 where the ray leaves and -1 where it enters.
  void wind(const Point& point, int ray, const std::function<void(const Face&, int)>& count) const;

  [[nodiscard]] bool contains(const Point& point) const;

  std::vector<Face> faces;
  Tree tree;
  int dimensions;
  Box bounds;
  double tolerance;     ///< m. A file's floats cannot tell places apart that are this near.
  bool seamed = false;  ///< Faces were cut, and a ray may slip through the cuts.
};

/// Of a mesh of these bounds, in m.
double tolerance_of(const Box& bounds);

/// The surface of all that the shells enclose, each of which must face outward. A shell inside
/// another becomes a hollow, and what overlapping shells bury of each other is cut away.
/// `extents` are the shells' bounds in 3D: a part that juts out there is no hollow in 2D either.
Hull unite(std::vector<Face> faces, std::span<const Box> extents, int dimensions);

}  // namespace riada
