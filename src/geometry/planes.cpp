#include "geometry/planes.hpp"

#include <numbers>

namespace riada {
namespace {

constexpr double too_near = 1e-3;     // Spacings. A float could not tell the side of the surface.
constexpr double least_rise = 0.1;    // Spacings. Particles keep as far from a wall.
constexpr double least_slope = 0.25;  // It spares the search a surface that merely curves.
constexpr double most_alike = 0.866;  // The cosine of 30°.
constexpr double least_bulge = 5e-3;  // Spacings. Less is the rounding of a file.
constexpr double most_bump = 0.05;    // Spacings. Half of what particles keep from a wall.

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

std::vector<const Face*> faces_in_cube(const Hull& walls, const Point& center, double half_side) {
  const auto gap = [spot = box_at(center)](const Box& box) {
    return std::ranges::max(vector_of(gaps_between(box, spot)));
  };
  std::vector<const Face*> faces;
  walls.tree.search(half_side, gap, [&](std::uint32_t k) {
    if (gap(box_around(walls.faces[k].corners)) <= half_side) faces.push_back(&walls.faces[k]);
  });
  return faces;
}

/// Whether the surface turns away from a point at this face, as it nowhere does in a bowl.
bool bulges(const Face& face, const Point& point, const Point& foot, double spacing) {
  const Plane plane{face.normal(), face.corners[0]};
  return std::copysign(1.0, plane.height(point)) * plane.height(foot) < -least_bulge * spacing;
}

/// Moves a node's planes forward over the bumps in its cells that have no plane of their own.
/// A particle could otherwise end up within one, or beyond a thin wall.
void cover_bumps(const Hull& walls, const Point& node, double spacing,
                 std::vector<Tangent>& tangents) {
  const std::vector<const Face*> faces = faces_in_cube(walls, node, spacing);
  const auto is_bump = [&](const Face* face) {
    return std::ranges::any_of(
        tangents, [&](const Tangent& t) { return bulges(*face, node, t.plane.foot, spacing); });
  };
  if (std::ranges::none_of(faces, is_bump)) return;

  for (const Face* face : faces) {
    Polygon part(face->corners.begin(), face->corners.end());
    for (const auto& [plane, weight, flat] : tangents)
      part = clipped(part, {plane.normal, plane.foot + (most_bump * spacing) * plane.normal});
    for (int a = 0; a < walls.dimensions && !part.empty(); ++a) {
      for (const double way : {-1, 1})
        part = clipped(part, {way * along_axis(a), node - (way * spacing) * along_axis(a)});
    }
    if (part.size() < 3) continue;
    const auto rise = [&](const Tangent& tangent) {
      const auto height = [&](const Point& corner) { return tangent.plane.height(corner); };
      return height(std::ranges::max(part, {}, height)) - most_bump * spacing;
    };
    Tangent& nearest = *std::ranges::min_element(tangents, {}, rise);
    nearest.plane.foot += rise(nearest) * nearest.plane.normal;
    nearest.flat = false;
  }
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
  cover_bumps(walls, point, spacing, tangents);
  return tangents;
}

}  // namespace riada
