#pragma once

#include <algorithm>

#include "physics/vec.hpp"
#include "riada/scene.hpp"

namespace riada {

using Point = Vec<double, 3>;

inline Point point_of(const Vector& v) { return {{v[0], v[1], v[2]}}; }
inline Vector vector_of(const Point& p) { return {p[0], p[1], p[2]}; }

inline Point direction_of(const Point& p) { return (1 / length(p)) * p; }

inline Point along_axis(int axis) { return unit_along<double, 3>(axis); }

/// Farther than anything in a scene, in m.
constexpr double endless = 1e12;

/// Enclosing it changes nothing.
constexpr Box no_box{{endless, endless, endless}, {-endless, -endless, -endless}};

inline Box enclose(const Box& a, const Box& b) {
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.min[axis] = std::min(a.min[axis], b.min[axis]);
    both.max[axis] = std::max(a.max[axis], b.max[axis]);
  }
  return both;
}

inline Box box_at(const Point& p) { return {vector_of(p), vector_of(p)}; }
inline Point middle_of(const Box& box) { return 0.5 * (point_of(box.min) + point_of(box.max)); }
inline Point sides_of(const Box& box) { return point_of(box.max) - point_of(box.min); }

inline double longest_side(const Box& box) {
  const Point sides = sides_of(box);
  return std::max({sides[0], sides[1], sides[2]});
}

/// How far apart two boxes are along each axis.
inline Point gaps_between(const Box& a, const Box& b) {
  return Point::of([&](int axis) {
    return std::max(std::max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]), 0.0);
  });
}

inline double gap_between(const Box& a, const Box& b) { return length(gaps_between(a, b)); }

}  // namespace riada
