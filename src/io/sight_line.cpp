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

  /// In 2D.
  void trim(const Mesh& mesh) {
    const Hull& hull = mesh.surface->solid();
    missed_ = !hull.contains(point_of(origin_)) && !hull.touches(point_of(origin_), blur_);
    trim_between({0, {0, 0, 1}, 0}, {0, {0, 0, 1}, 0});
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

/// Adds a face to the passages of the pixels that it covers. For a fine mesh that is much faster
/// than a search along each line of sight.
void cover(const Face& face, const View& view, const Screen& screen, Raster<Passage>& passages) {
  std::array<Point, 3> corners;  // Column, row and depth.
  for (int k = 0; k < 3; ++k) {
    const auto [right, down, depth] = view.project(vector_of(face.corners[k]));
    corners[k] = {
        {(right - screen.left) / screen.pixel, (down - screen.top) / screen.pixel, depth}};
  }
  std::ranges::sort(corners, {}, [](const Point& corner) { return corner[1]; });
  const auto& [top, middle, bottom] = corners;
  const auto between = [](const Point& from, const Point& to, int axis, int place) {
    return from + ((place - from[axis]) / (to[axis] - from[axis])) * (to - from);
  };
  const auto next = [](double place, int size) {
    return static_cast<int>(std::ceil(std::clamp<double>(place, 0, size)));
  };
  const Point span = face.span();
  const Vector normal =
      vector_of(direction_of(dot(span, point_of(view.away)) > 0 ? -1.0 * span : span));
  for (int y = next(top[1], passages.height()); y < next(bottom[1], passages.height()); ++y) {
    Point left = between(top, bottom, 1, y);
    Point right = y < middle[1] ? between(top, middle, 1, y) : between(middle, bottom, 1, y);
    if (left[0] > right[0]) std::swap(left, right);
    for (int x = next(left[0], passages.width()); x < next(right[0], passages.width()); ++x) {
      const Hit hit{between(left, right, 0, x)[2], normal, 0};
      auto& [entry, exit] = passages(x, y);
      if (entry.face < 0 || hit.depth < entry.depth) entry = hit;
      if (exit.face < 0 || hit.depth > exit.depth) exit = hit;
    }
  }
}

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

void pierce(const Shape& shape, const View& view, const Screen& screen, Raster<Passage>& passages) {
  const auto* mesh = std::get_if<Mesh>(&shape);
  if (mesh && mesh->surface->solid().dimensions == 3) {
    for (const Face& face : mesh->surface->solid().faces) cover(face, view, screen, passages);
    return;
  }
  for (int y = 0; y < passages.height(); ++y) {
    const Vector row = add_scaled(view.origin, screen.top + y * screen.pixel, view.down);
    for (int x = 0; x < passages.width(); ++x) {
      SightLine line(add_scaled(row, screen.left + x * screen.pixel, view.right), view.away,
                     screen.pixel);
      std::visit([&line](const auto& form) { line.trim(form); }, shape);
      passages(x, y) = line.passage();
    }
  }
}

Window window_of(const Shape& shape, const View& view) {
  return std::visit([&view](const auto& form) { return window_around(form, view); }, shape);
}

}  // namespace riada
