#include "geometry/planes.hpp"

#include <numbers>

namespace riada {
namespace {

constexpr double too_near = 1e-3;     // Spacings. A float could not tell the side of the surface.
constexpr double least_rise = 0.1;    // Spacings. Particles keep as far from a wall.
constexpr double least_slope = 0.25;  // It spares the search a surface that merely curves.
constexpr double most_alike = 0.866;  // The cosine of 30°.

Tangent tangent_at(const Touch& touch, const Point& from) {
  const Point away = direction_of(from - touch.point);
  const Point normal = touch.face->normal();
  const double facing = dot(away, normal);
  const bool flat = abs(facing) > 1 - 1e-10;
  return {{flat ? std::copysign(1.0, facing) * normal : away, touch.point}, 1, flat};
}

/// An earlier plane, raised to where a part of the surface is clearly in front of it.
inline Plane raised(const Plane& plane, const Box& part, double spacing) {
  const double rise = least_rise * spacing + least_slope * gap_between(part, box_at(plane.foot));
  return {plane.normal, plane.foot + rise * plane.normal};
}

bool rises_above(const std::vector<Tangent>& earlier, const Box& box, double spacing) {
  return std::ranges::all_of(earlier, [&](const Tangent& tangent) {
    const Point highest =
        Point::of([&](int a) { return tangent.plane.normal[a] > 0 ? box.max[a] : box.min[a]; });
    return raised(tangent.plane, box, spacing).height(highest) > 0;
  });
}

std::optional<Touch> next_wall(const Hull& walls, const Point& point, double reach, double spacing,
                               const std::vector<Tangent>& earlier) {
  const auto gap = [&, spot = box_at(point)](const Box& box) {
    const double distance = gap_between(box, spot);
    return distance <= reach && rises_above(earlier, box, spacing) ? distance : endless;
  };
  std::optional<Touch> best;
  walls.tree.search(reach, gap, [&](std::uint32_t k) {
    const Face& face = walls.faces[k];
    Point normal = face.normal();
    if (dot(normal, point - face.corners[0]) < 0) normal = -1.0 * normal;
    const auto alike = [&](const Tangent& t) { return dot(t.plane.normal, normal) > most_alike; };
    if (std::ranges::any_of(earlier, alike)) return;
    const Box box = box_around(face.corners);
    if (gap(box) > reach) return;

    Polygon part(face.corners.begin(), face.corners.end());
    for (const Tangent& tangent : earlier)
      part = clipped(part, raised(tangent.plane, box, spacing));
    if (part.size() < 3) return;
    const Point closest = closest_on(part, face.span(), point);
    if (length(closest - point) > reach) return;
    reach = length(closest - point);
    best = Touch{&face, closest, reach};
  });
  return best;
}

}  // namespace

std::optional<std::vector<Tangent>> tangents_around(const Hull& walls, const Point& point,
                                                    double reach, double spacing) {
  std::vector<Tangent> tangents;
  const std::optional<Touch> closest = walls.nearest(point, reach);
  if (!closest) return tangents;
  if (closest->distance < too_near * spacing) return {};
  tangents.push_back(tangent_at(*closest, point));

  while (std::ssize(tangents) < walls.dimensions) {
    const std::optional<Touch> wall = next_wall(walls, point, reach, spacing, tangents);
    if (!wall) break;
    // From a hair in front of that point, the surface shows whether it is a face or an edge there.
    const Point probe = wall->point + (too_near * spacing / 2) * direction_of(point - wall->point);
    const Touch touch = walls.nearest(probe, too_near * spacing).value_or(*wall);
    Tangent tangent = touch.distance > 0 ? tangent_at(touch, probe) : tangent_at(*wall, point);
    if (tangent.plane.height(point) < too_near * spacing) tangent = tangent_at(*wall, point);
    for (const Tangent& earlier : tangents) {
      const double cosine = std::clamp(dot(tangent.plane.normal, earlier.plane.normal), 0.0, 1.0);
      tangent.weight = std::min(tangent.weight, std::acos(cosine) * 2 / std::numbers::pi);
    }
    tangents.push_back(tangent);
  }
  return tangents;
}

}  // namespace riada
