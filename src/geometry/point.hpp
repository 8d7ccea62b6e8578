#pragma once

#include "physics/vec.hpp"
#include "riada/scene.hpp"

namespace riada {

using Point = Vec<double, 3>;

inline Point point_of(const Vector& v) { return {{v[0], v[1], v[2]}}; }
inline Vector vector_of(const Point& p) { return {p[0], p[1], p[2]}; }

inline Point cross(const Point& a, const Point& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

}  // namespace riada
