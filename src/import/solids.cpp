// RigidBodies.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "geometry/region.hpp"
#include "geometry/surface.hpp"
#include "import/splishsplash.hpp"
#include "io/input_file.hpp"
#include "scene/limits.hpp"

namespace riada::importing {
namespace {

/// False for a mesh, which stays as it is.
bool grow(Shape& shape, double thickness, int dimensions) {
  if (auto* box = std::get_if<Box>(&shape)) {
    for (int axis = 0; axis < dimensions; ++axis) {
      box->min[axis] -= thickness;
      box->max[axis] += thickness;
    }
  } else if (auto* ball = std::get_if<Sphere>(&shape)) {
    ball->radius += thickness;
  } else if (auto* rod = std::get_if<Cylinder>(&shape)) {
    const Point more = thickness * direction_of(point_of(rod->to) - point_of(rod->from));
    *rod = {vector_of(point_of(rod->from) - more), vector_of(point_of(rod->to) + more),
            rod->radius + thickness};
  }
  return !std::holds_alternative<Mesh>(shape);
}

/// A mesh that is wide open is a sheet, and has no inside.
bool holds_any(const Shape& shape, const std::vector<Point>& points, int dimensions) {
  Scene space;
  space.dimensions = dimensions;
  const Region region(shape, space);
  return std::ranges::any_of(points, [&](const Point& point) { return region.side(point) < 0; });
}

void put_body(const Node& body, const Shape& shape, bool container, const Setting& setting,
              Draft& draft) {
  const double density = body["density"].number(1, limits::density.min, limits::density.max);
  if (container) {
    draft.put("mass", density * volume_of(shape, setting.dimensions));
  } else {
    draft.put("density", density);
  }
  const Point velocity = body["velocity"].vector();
  if (length(velocity) > 0) draft.put("velocity", setting.text(velocity));
  const Point spin = (180 / std::numbers::pi) * body["angularVelocity"].vector();
  if (length(spin) > 0)
    draft.put("angular_velocity",
              setting.dimensions == 2 ? number_text(spin[2]) : setting.text(spin));
  draft.note(body.path() +
             " meets other solids by Riada's contacts, whatever its friction, restitution and "
             "collision shape.");
}

}  // namespace

void import_solids(const Node& top, const Setting& setting, const Wetting& wetting,
                   const std::vector<Point>& wet_points, Draft& draft) {
  const std::vector<Node> bodies = top["RigidBodies"].items();
  if (!bodies.empty() && wetting.no_slip) draft.note("Friction at walls becomes no slip.");
  if (!bodies.empty() && wetting.contact_angle)
    draft.note(fmt::format("Adhesion becomes a contact angle of {:g}°.", *wetting.contact_angle));

  // A particle rests a whole spacing from their walls, and half of one from ours. But a free body
  // must meet the walls where they are drawn.
  const auto is_free = [](const Node& body) { return body["isDynamic"].flag(); };
  const double standoff = std::ranges::any_of(bodies, is_free) ? 0 : setting.spacing / 2;
  bool stood_off = false;

  for (const Node& body : bodies) {
    const Node file = body["geometryFile"];
    if (!file && body["particleFile"])
      body.fail("is made of particles alone, and Riada needs a surface; give it a geometryFile");
    Shape shape = shape_of(file, placement_of(body, setting), setting.dimensions);
    if (std::holds_alternative<Sphere>(shape) || std::holds_alternative<Cylinder>(shape))
      draft.note(fmt::format("{} is smooth, without the facets of its mesh.", body.path()));
    const double thickness = body["mapThickness"].number(0);
    if (thickness != 0 && !setting.two_sided_walls && !grow(shape, thickness, setting.dimensions))
      draft.note(body["mapThickness"].path() + " is left out, so the wall is the mesh itself.");

    const bool inverted = body["mapInvert"].flag();
    const bool container =
        setting.two_sided_walls ? holds_any(shape, wet_points, setting.dimensions) : inverted;
    if (container && !inverted)
      draft.note(body.path() + " is a container, since fluid starts in it.");
    if (standoff > 0 && grow(shape, container ? -standoff : standoff, setting.dimensions))
      stood_off = true;

    draft.open("[[solid]]",
               fmt::format("{}, {}", body.path(), quote(file.file().filename().string())));
    draft.put_shape(shape, setting.dimensions);
    if (container) draft.put("container", "true");
    if (!wetting.no_slip) draft.put("wall", string_text("free-slip"));
    if (wetting.contact_angle) draft.put("contact_angle", *wetting.contact_angle);
    if (is_free(body)) put_body(body, shape, container, setting, draft);
    if (body["isAnimated"].flag())
      draft.note(body.path() + " stands still, since no script in the scene animates it.");
  }
  if (!stood_off) return;
  draft.note(
      fmt::format("Walls, but for meshes, move {:g} m toward the fluid, which SPlisHSPlasH holds "
                  "that much further off.",
                  standoff));
}

}  // namespace riada::importing
