#include "geometry/region.hpp"

#include <numbers>

#include "program/pass.hpp"

namespace riada {
namespace {

constexpr double endless = 1e12;  // m
constexpr Bound<double, 3> spare{{}, endless};

Point axis_of(const Cylinder& cylinder) {
  const Point span = point_of(cylinder.to) - point_of(cylinder.from);
  return (1 / length(span)) * span;
}

double length_of(const Cylinder& cylinder) {
  return length(point_of(cylinder.to) - point_of(cylinder.from));
}

Point unit(int axis) {
  return Point::of([&](int a) { return a == axis ? 1.0 : 0.0; });
}

}  // namespace

Vector periods_of(const Scene& scene) {
  Vector periods{};
  for (int a = 0; scene.domain && a < scene.dimensions; ++a) {
    if (scene.domain->periodic[a]) periods[a] = scene.domain->box.max[a] - scene.domain->box.min[a];
  }
  return periods;
}

Box bounds_of(const Shape& shape, int dimensions) {
  if (const auto* box = std::get_if<Box>(&shape)) return *box;
  Box bounds;
  for (int a = 0; a < dimensions; ++a) {
    if (const auto* sphere = std::get_if<Sphere>(&shape)) {
      bounds.min[a] = sphere->center[a] - sphere->radius;
      bounds.max[a] = sphere->center[a] + sphere->radius;
    } else {
      const auto& cylinder = std::get<Cylinder>(shape);
      const double rim =
          cylinder.radius * std::sqrt(std::max(1 - power<2>(axis_of(cylinder)[a]), 0.0));
      bounds.min[a] = std::min(cylinder.from[a], cylinder.to[a]) - rim;
      bounds.max[a] = std::max(cylinder.from[a], cylinder.to[a]) + rim;
    }
  }
  return bounds;
}

Box enclose(const Box& a, const Box& b) {
  Box both;
  for (int axis = 0; axis < 3; ++axis) {
    both.min[axis] = std::min(a.min[axis], b.min[axis]);
    both.max[axis] = std::max(a.max[axis], b.max[axis]);
  }
  return both;
}

double volume_of(const Shape& shape, int dimensions) {
  const auto ball = [](double r, int d) {
    return std::pow(r, d) * std::array{2.0, std::numbers::pi, std::numbers::pi * 4 / 3}[d - 1];
  };
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return ball(sphere->radius, dimensions);
  if (const auto* cylinder = std::get_if<Cylinder>(&shape))
    return ball(cylinder->radius, dimensions - 1) * length_of(*cylinder);
  const Point size = point_of(std::get<Box>(shape).max) - point_of(std::get<Box>(shape).min);
  return size[0] * size[1] * (dimensions == 3 ? size[2] : 1);
}

Region::Region(const Shape& shape, const Scene& scene, bool container)
    : dimensions_(scene.dimensions) {
  const Box box = bounds_of(shape, dimensions_);
  convex_.center = 0.5 * (point_of(box.min) + point_of(box.max));
  convex_.outer = convex_.inner = point_of(box.max) - convex_.center;
  convex_.bounds.fill(spare);
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    add_bound({}, false, sphere->radius);
    convex_.inner = (1 / std::sqrt(dimensions_)) * convex_.outer;
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    const Point axis = axis_of(*cylinder);
    const double half = length_of(*cylinder) / 2;
    add_bound(axis, true, half);
    add_bound(axis, false, cylinder->radius);
    const bool upright = std::max({abs(axis[0]), abs(axis[1]), abs(axis[2])}) == 1;
    convex_.inner = Point::of([&](int a) {
      if (!upright) return std::min(half, cylinder->radius) / std::sqrt(dimensions_);
      return abs(axis[a]) == 1 ? half : cylinder->radius / std::sqrt(dimensions_ - 1);
    });
  } else {
    for (int a = 0; a < dimensions_; ++a) add_bound(unit(a), true, convex_.outer[a]);
  }

  if (dimensions_ == 2) convex_.inner[2] = convex_.outer[2] = endless;

  const Vector periods = periods_of(scene);
  for (int a = 0; a < dimensions_; ++a) {
    if (periods[a] == 0) continue;
    convex_.period[a] = periods[a];
    convex_.inverse_period[a] = 1 / periods[a];
    if (container || 2 * convex_.outer[a] > periods[a] * (1 - 1e-9)) open_ends(a);
  }
}

/// Bounds the distance along a unit vector, or else across it.
void Region::add_bound(const Point& axis, bool along, double half_width) {
  Bound<double, 3>& bound = convex_.bounds[bounds_++];
  bound.half_width = half_width;
  for (int a = 0; a < dimensions_; ++a)
    bound.projector[a] = along ? axis[a] * axis : unit(a) - axis[a] * axis;
}

void Region::open_ends(int axis) {
  for (Bound<double, 3>& bound : convex_.bounds) {
    const double trace = bound.projector[0][0] + bound.projector[1][1] + bound.projector[2][2];
    if (bound.projector[axis][axis] != 1 || trace != 1) continue;
    bound = spare;
    convex_.inner[axis] = convex_.outer[axis] = endless;
  }
}

Point Region::cleared(const Point& point, double margin) const {
  const Point offset = convex_.offset_of(point);
  Motion<double, 3> motion;
  if (convex_.clearance(offset) < margin) stop_at(motion, convex_, offset, margin, 0.0);
  return point + motion.displacement;
}

double Region::exit(const Point& point, const Point& direction) const {
  double nearest = endless;
  for (const Bound<double, 3>& bound : convex_.bounds) {
    const Point from = bound.project(convex_.offset_of(point));
    const Point toward = bound.project(direction);
    const double a = dot(toward, toward);
    const double b = dot(from, toward);
    const double c = dot(from, from) - power<2>(bound.half_width);
    if (a > 1e-12) nearest = std::min(nearest, (std::sqrt(std::max(b * b - a * c, 0.0)) - b) / a);
  }
  return nearest;
}

template <int D>
Convex<float, D> Region::narrowed(const Vector& origin) const {
  const auto narrow = [](const Point& p) {
    return Vec<float, D>::of([&](int a) { return static_cast<float>(p[a]); });
  };
  Convex<float, D> convex{narrow(convex_.center - point_of(origin)),
                          narrow(convex_.inner),
                          narrow(convex_.outer),
                          narrow(convex_.period),
                          narrow(convex_.inverse_period),
                          {}};
  for (int k = 0; k < D; ++k) {
    convex.bounds[k].half_width = static_cast<float>(convex_.bounds[k].half_width);
    for (int a = 0; a < D; ++a)
      convex.bounds[k].projector[a] = narrow(convex_.bounds[k].projector[a]);
  }
  return convex;
}

std::vector<float> Region::barrier(const Vector& origin, Wall wall) const {
  const float no_slip = wall == Wall::no_slip ? 1 : 0;
  if (dimensions_ == 2) return to_numbers<float>(Barrier<float, 2>{narrowed<2>(origin), no_slip});
  return to_numbers<float>(Barrier<float, 3>{narrowed<3>(origin), no_slip});
}

std::vector<Region> solid_regions(const Scene& scene) {
  std::vector<Region> regions;
  regions.reserve(scene.solids.size());
  for (const Solid& solid : scene.solids) regions.emplace_back(solid.shape, scene, solid.container);
  return regions;
}

}  // namespace riada
