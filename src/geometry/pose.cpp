#include <numbers>

#include "geometry/point.hpp"
#include "riada/simulation.hpp"

namespace riada {

Vector Pose::carry(const Vector& drawn) const {
  const Point arm = point_of(drawn) - point_of(drawn_center);
  const Point axis{{rotation[1], rotation[2], rotation[3]}};
  return vector_of(point_of(center) + arm +
                   2.0 * cross(axis, cross(axis, arm) + rotation[0] * arm));
}

Vector Pose::angles() const {
  // From half sums and differences, which stay exact where the first and last axes line up
  // (Bernardes and Viollet 2022).
  const auto [w, x, y, z] = rotation;
  const double rise = 2 * std::atan2(std::hypot(w + y, z - x), std::hypot(w - y, z + x));
  double sum = std::atan2(z + x, w - y);
  double difference = std::atan2(z - x, w + y);
  if (rise < 1e-7) difference = sum;
  if (rise > std::numbers::pi - 1e-7) sum = difference;
  const auto degrees = [](double angle) {
    return std::remainder(angle * 180 / std::numbers::pi, 360);
  };
  return {degrees(sum - difference), degrees(rise - std::numbers::pi / 2),
          degrees(sum + difference)};
}

}  // namespace riada
