#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "riada/simulation.hpp"

namespace riada {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// `a` + `factor` `b`
inline Vector add_scaled(const Vector& a, double factor, const Vector& b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

/// The preview's parallel projection, as three unit vectors in the scene.
struct View {
  Vector right{1, 0, 0};
  Vector down{0, -1, 0};
  Vector away{0, 0, -1};
  Vector origin{};

  /// Flat in 2D. In 3D from the side of -y, turned by 28° towards -x and raised by 25°.
  static View of(int dimensions) {
    if (dimensions == 2) return {};
    const double turn = 0.49;
    const double rise = 0.44;
    const Vector level{std::sin(turn), std::cos(turn), 0};
    return {.right = {level[1], -level[0], 0},
            .down = add_scaled({0, 0, -std::cos(rise)}, -std::sin(rise), level),
            .away = add_scaled({0, 0, -std::sin(rise)}, std::cos(rise), level)};
  }

  /// The view in which a solid, as it was drawn, looks as this one shows it in a pose.
  [[nodiscard]] View before(const Pose& pose) const {
    const auto [w, x, y, z] = pose.rotation;
    const Pose turn{.rotation = {w, -x, -y, -z}};
    const Pose back{pose.center, pose.drawn_center, turn.rotation};
    return {turn.carry(right), turn.carry(down), turn.carry(away), back.carry(origin)};
  }

  /// Gives the parts of a direction along right, down and depth.
  [[nodiscard]] Vector resolve(const Vector& direction) const {
    return {dot(direction, right), dot(direction, down), dot(direction, away)};
  }

  /// Gives right, down and depth, in m.
  [[nodiscard]] Vector project(const Vector& point) const {
    return resolve(add_scaled(point, -1, origin));
  }
};

/// A rectangle in the view's plane, in m. It starts empty.
struct Window {
  double left = infinity;
  double top = infinity;
  double right = -infinity;
  double bottom = -infinity;

  static Window around(double x, double y, double width, double height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }

  [[nodiscard]] bool empty() const { return left > right; }
  [[nodiscard]] double width() const { return right - left; }
  [[nodiscard]] double height() const { return bottom - top; }
  [[nodiscard]] double size() const { return std::max(width(), height()); }

  [[nodiscard]] Window resized(double width, double height) const {
    return around((left + right) / 2, (top + bottom) / 2, width, height);
  }

  [[nodiscard]] Window joined(const Window& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }
};

}  // namespace riada
