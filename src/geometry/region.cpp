#include "geometry/region.hpp"

#include "geometry/mass.hpp"
#include "geometry/surface.hpp"

namespace riada {
namespace {

constexpr Bound<double, 3> spare{{}, endless};

Point axis_of(const Cylinder& cylinder) {
  return direction_of(point_of(cylinder.to) - point_of(cylinder.from));
}

double length_of(const Cylinder& cylinder) {
  return length(point_of(cylinder.to) - point_of(cylinder.from));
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
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return mesh->surface->solid().bounds;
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

double volume_of(const Shape& shape, int dimensions) {
  return mass_properties(shape, dimensions).volume;
}

Region::Region(const Shape& shape, const Scene& scene, bool container, bool capped)
    : dimensions_(scene.dimensions) {
  const Box box = bounds_of(shape, dimensions_);
  convex_.center = middle_of(box);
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
  } else if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    const Surface& surface = *mesh->surface;
    walls_ = body_ = {mesh->surface, capped ? &surface.closed() : &surface.solid()};
    convex_.inner = {{-endless, -endless, -endless}};
  } else {
    for (int a = 0; a < dimensions_; ++a) add_bound(along_axis(a), true, convex_.outer[a]);
  }

  if (dimensions_ == 2) convex_.inner[2] = convex_.outer[2] = endless;

  const Vector periods = periods_of(scene);
  for (int a = 0; a < dimensions_; ++a) {
    if (periods[a] == 0) continue;
    convex_.period[a] = periods[a];
    convex_.inverse_period[a] = 1 / periods[a];
    const bool spans = 2 * convex_.outer[a] > periods[a] * (1 - (body_ ? 1e-5 : 1e-9));
    if (!container && !spans) continue;
    if (body_)
      open_mesh_ends(a, spans);
    else
      open_ends(a);
  }
}

/// Bounds the distance along a unit vector, or else across it.
void Region::add_bound(const Point& axis, bool along, double half_width) {
  Bound<double, 3>& bound = convex_.bounds[bounds_++];
  bound.half_width = half_width;
  for (int a = 0; a < dimensions_; ++a)
    bound.projector[a] = along ? axis[a] * axis : along_axis(a) - axis[a] * axis;
}

void Region::open_ends(int axis) {
  for (Bound<double, 3>& bound : convex_.bounds) {
    const double trace = bound.projector[0][0] + bound.projector[1][1] + bound.projector[2][2];
    if (bound.projector[axis][axis] != 1 || trace != 1) continue;
    bound = spare;
    convex_.inner[axis] = convex_.outer[axis] = endless;
  }
}

void Region::open_mesh_ends(int axis, bool spans) {
  open_[axis] = true;
  std::vector<Face> kept = walls_->faces;
  if (std::erase_if(kept, [&](const Face& face) { return on_open_end(box_around(face.corners)); }))
    walls_ = std::make_shared<Hull>(std::move(kept), dimensions_);
  else
    open_[axis] = spans;
  if (open_[axis]) convex_.outer[axis] = std::max(convex_.outer[axis], convex_.period[axis] / 2);
}

bool Region::on_open_end(const Box& part) const {
  for (int a = 0; a < dimensions_; ++a) {
    const double depth =
        std::min(part.max[a] - body_->bounds.min[a], body_->bounds.max[a] - part.min[a]);
    if (open_[a] && depth <= body_->tolerance) return true;
  }
  return false;
}

Point Region::within_ends(const Point& point) const {
  const double inset = 2 * body_->tolerance;
  return Point::of([&](int a) {
    return open_[a] ? clamp(point[a], body_->bounds.min[a] + inset, body_->bounds.max[a] - inset)
                    : point[a];
  });
}

Point Region::in_mesh(const Point& point) const {
  return within_ends(convex_.center + convex_.offset_of(point));
}

/// Steps away from the nearest face a few times. In a gap that is too narrow, the point stays.
Point Region::cleared_of_mesh(const Point& point, double margin) const {
  Point moved = point;
  for (int step = 0; step < 6; ++step) {
    const Point here = in_mesh(moved);
    const std::optional<Touch> touch = walls_->nearest(here, margin * (1 - 1e-9));
    if (!touch) break;
    if (touch->distance == 0) return point;
    moved += (margin / touch->distance - 1) * (here - touch->point);
  }
  if (length(moved - point) == 0) return point;
  return walls_->touches(in_mesh(moved), 0.95 * margin) || parts(point, moved) ? point : moved;
}

double Region::distance(const Point& point) const {
  if (!body_) return convex_.sight(convex_.offset_of(point)).distance;
  const Point here = in_mesh(point);
  const std::optional<Touch> touch = walls_->nearest(here);
  return (body_->contains(here) ? -1 : 1) * (touch ? touch->distance : endless);
}

int Region::side(const Point& point, double margin) const {
  if (!body_) {
    const Point offset = convex_.offset_of(point);
    for (int a = 0; a < dimensions_; ++a) {
      if (abs(offset[a]) > 1.001 * convex_.outer[a] + 2 * margin)
        return 1;  // Clearly beyond its box.
    }
    const double gap = convex_.sight(offset).distance;
    return abs(gap) <= margin ? 0 : gap < 0 ? -1 : 1;
  }
  const Point here = in_mesh(point);
  return margin > 0 && walls_->touches(here, margin) ? 0 : body_->contains(here) ? -1 : 1;
}

bool Region::parts(const Point& from, const Point& to) const {
  if (!body_) return (distance(from) < 0) != (distance(to) < 0);
  return walls_->first_hit(in_mesh(from), direction_of(to - from), length(to - from)).has_value();
}

Point Region::cleared(const Point& point, double margin) const {
  if (body_) return cleared_of_mesh(point, margin);
  const Point offset = convex_.offset_of(point);
  Motion<double, 3> motion;
  if (convex_.clearance(offset) < margin) stop_at(motion, convex_, offset, margin, 0.0);
  return point + motion.displacement;
}

double Region::exit(const Point& point, const Point& direction) const {
  if (body_) {
    // A point that is on the surface, or a hair outside, leaves at once.
    const Point start = in_mesh(point) - body_->tolerance * direction;
    const std::optional<Touch> hit = walls_->first_hit(start, direction, endless, true);
    return hit ? hit->distance - body_->tolerance : side(point) < 0 ? endless : 0;
  }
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

std::vector<Region> solid_regions(const Scene& scene) {
  std::vector<Region> regions;
  regions.reserve(scene.solids.size());
  for (const Solid& solid : scene.solids) regions.emplace_back(solid.shape, scene, solid.container);
  return regions;
}

}  // namespace riada
