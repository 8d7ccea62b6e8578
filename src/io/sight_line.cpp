#include "io/sight_line.hpp"

#include <cmath>

#include "geometry/surface.hpp"

namespace riada {
namespace {

/// A line that is trimmed to the inside of one convex surface after another.
class SightLine {
 public:
  SightLine(const Vector& origin, const Vector& direction, double blur)
      : origin_(origin), direction_(direction), blur_(blur) {}

  void trim(const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
      Vector normal{};
      normal[axis] = 1;
      trim_to_slab(normal, box.min[axis], box.max[axis], axis);
    }
  }

  void trim(const Sphere& sphere) { trim_to_round(sphere.center, sphere.radius, {}); }

  void trim(const Cylinder& cylinder) {
    const Vector span = add_scaled(cylinder.to, -1, cylinder.from);
    const Vector axis = add_scaled({}, 1 / std::sqrt(dot(span, span)), span);
    trim_to_slab(axis, dot(axis, cylinder.from), dot(axis, cylinder.to), 1);
    trim_to_round(cylinder.from, cylinder.radius, axis);
  }

  void trim(const Mesh& mesh) {
    const Hull& hull = mesh.surface->solid();
    const Point origin = point_of(origin_);
    if (hull.dimensions == 2) {
      missed_ = !hull.contains(origin) && !hull.touches(origin, blur_);
      return trim_between({0, {0, 0, 1}, 0}, {0, {0, 0, 1}, 0});
    }
    const Point away = point_of(direction_);
    const auto seen_along = [&](const Point& way) {
      const double run_up = dot(origin - middle_of(hull.bounds), way) + longest_side(hull.bounds);
      const std::optional<Touch> touch = hull.first_hit(origin - run_up * way, way);
      if (!touch) return Hit{};
      const Point normal = touch->face->normal();
      return Hit{dot(touch->point - origin, away),
                 vector_of(-std::copysign(1.0, dot(normal, away)) * normal), 0};
    };
    entry_ = seen_along(away);
    missed_ = entry_.face < 0;
    if (!missed_) exit_ = seen_along(-1.0 * away);
    exit_.depth = std::max(exit_.depth, entry_.depth);
  }

  [[nodiscard]] Passage passage() const {
    return !missed_ && entry_.depth <= exit_.depth ? Passage{entry_, exit_} : Passage{};
  }

 private:
  void trim_between(const Hit& entry, const Hit& exit) {
    if (entry.depth > entry_.depth) entry_ = entry;
    if (exit.depth < exit_.depth) exit_ = exit;
  }

  void trim_to_slab(const Vector& normal, double low, double high, int face) {
    const double start = dot(origin_, normal);
    const double rate = dot(direction_, normal);
    if (rate == 0) {
      missed_ |= start < low || start > high;
      return;
    }
    if (rate < 0) std::swap(low, high);
    const Vector facing = add_scaled({}, rate < 0 ? 1 : -1, normal);
    trim_between({(low - start) / rate, facing, face}, {(high - start) / rate, facing, face});
  }

  /// To an endless tube around the unit vector `axis`, or to a ball if that is zero.
  void trim_to_round(const Vector& center, double radius, const Vector& axis) {
    const auto across = [&](const Vector& v) { return add_scaled(v, -dot(v, axis), axis); };
    const Vector start = across(add_scaled(origin_, -1, center));
    const Vector rate = across(direction_);
    const double middle = -dot(start, rate) / dot(rate, rate);
    const Vector closest = add_scaled(start, middle, rate);
    const double half = std::sqrt((radius * radius - dot(closest, closest)) / dot(rate, rate));
    missed_ |= std::isnan(half);
    const auto hit = [&](double offset, double side) {
      return Hit{middle + offset, add_scaled({}, side / radius, add_scaled(closest, offset, rate)),
                 0};
    };
    trim_between(hit(-half, 1), hit(half, -1));
  }

  Vector origin_;
  Vector direction_;
  double blur_;
  Hit entry_{.depth = -infinity};
  Hit exit_{.depth = infinity};
  bool missed_ = false;
};

Window window_around(const Sphere& sphere, const View& view) {
  const Vector center = view.project(sphere.center);
  return Window::around(center[0], center[1], 2 * sphere.radius, 2 * sphere.radius);
}

Window window_around(const Cylinder& cylinder, const View& view) {
  return window_around(Sphere{cylinder.from, cylinder.radius}, view)
      .joined(window_around(Sphere{cylinder.to, cylinder.radius}, view));
}

Window window_around(const Box& box, const View& view) {
  Window window;
  for (const double x : {box.min[0], box.max[0]}) {
    for (const double y : {box.min[1], box.max[1]}) {
      for (const double z : {box.min[2], box.max[2]}) {
        window = window.joined(window_around(Sphere{{x, y, z}, 0}, view));
      }
    }
  }
  return window;
}

Window window_around(const Mesh& mesh, const View& view) {
  Window window;
  for (const Face& face : mesh.surface->solid().faces) {
    for (const Point& corner : face.corners) {
      const Vector place = view.project(vector_of(corner));
      window = window.joined(Window::around(place[0], place[1], 0, 0));
    }
  }
  return window;
}

}  // namespace

Passage pierce(const Shape& shape, const View& view, double right, double down, double blur) {
  const Vector origin = add_scaled(add_scaled(view.origin, right, view.right), down, view.down);
  SightLine line(origin, view.away, blur);
  std::visit([&line](const auto& form) { line.trim(form); }, shape);
  return line.passage();
}

Window window_of(const Shape& shape, const View& view) {
  return std::visit([&view](const auto& form) { return window_around(form, view); }, shape);
}

}  // namespace riada
