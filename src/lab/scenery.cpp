#include "lab/scenery.hpp"

#include <map>

#include "geometry/shells.hpp"
#include "geometry/surface.hpp"
#include "io/scene_file.hpp"

namespace riada::lab {
namespace {

constexpr std::size_t most_triangles = 40'000;  // Of all the meshes together.

/// Makes one vertex of all the corners in a cube (Rossignac and Borrel 1993). In 2D a triangle is
/// a line from its first corner to the other two, and a sheet gets one for each side.
Triangles clustered(const Hull& hull, double cube) {
  Triangles triangles;
  std::map<Vector, std::uint32_t> numbers;
  const auto vertex = [&](const Point& point) {
    const Point place = Point::of([&](int a) { return std::round(point[a] / cube); });
    const auto [entry, is_new] = numbers.try_emplace(vector_of(place), numbers.size());
    if (is_new) triangles.vertices.push_back(vector_of(point));
    return entry->second;
  };
  for (const Face& face : hull.faces) {
    if (hull.dimensions == 3) {
      const auto& [p, q, r] = face.corners;
      const auto [a, b, c] = std::array{vertex(p), vertex(q), vertex(r)};
      if (a != b && b != c && c != a) triangles.corners.push_back({a, b, c});
    } else if (const auto ends = cut_of(face)) {
      const auto [a, b] = std::array{vertex((*ends)[0]), vertex((*ends)[1])};
      if (a != b) triangles.corners.insert(triangles.corners.end(), face.sheet ? 2 : 1, {a, b, b});
    }
  }
  return triangles;
}

Triangles coarsened(const Hull& hull, std::size_t most) {
  const double share = area_of(hull.faces) / static_cast<double>(most);
  double cube = hull.faces.size() <= most ? hull.tolerance
                : hull.dimensions == 3    ? std::sqrt(3 * share)
                                          : 1.5 * share;
  for (;; cube *= 1.4) {
    Triangles triangles = clustered(hull, cube);
    if (triangles.corners.size() <= most) return triangles;
  }
}

Json mesh_json(const Hull& hull, const Vector& origin, std::size_t most) {
  const Triangles triangles = coarsened(hull, most);
  Json vertices = Json::array();
  for (const Vector& vertex : triangles.vertices) {
    const Point place = point_of(vertex) - point_of(origin);
    vertices.push_back(decimals(Vec<float, 3>::of([&](int a) { return place[a]; })));
  }
  return {{"vertices", vertices}, {"triangles", triangles.corners}};
}

}  // namespace

Json solids_json(const Scene& scene, const Vector& origin) {
  const auto meshes = std::ranges::count_if(
      scene.solids, [](const Solid& solid) { return std::holds_alternative<Mesh>(solid.shape); });
  Json solids = Json::array();
  for (const Solid& solid : scene.solids) {
    Json& entry = solids.emplace_back();
    if (const auto* mesh = std::get_if<Mesh>(&solid.shape)) {
      const Hull& hull = solid.container ? mesh->surface->closed() : mesh->surface->solid();
      entry["mesh"] = mesh_json(hull, origin, most_triangles / meshes);
    } else {
      entry = shape_json(solid.shape, 3, origin);
    }
    entry.update(
        {{"name", solid.name}, {"container", solid.container}, {"free", solid.body.has_value()}});
  }
  return solids;
}

Json marks_json(const Scene& scene, const Vector& origin) {
  Json marks = Json::array();
  const auto add_opening = [&](const char* kind, const Opening& opening) {
    marks.push_back({{"kind", kind},
                     {"opening",
                      {{"center", vector_of(point_of(opening.center) - point_of(origin))},
                       {"direction", opening.direction},
                       {"size", opening.size},
                       {"round", opening.round}}}});
  };
  const auto add_zone = [&](const char* kind, const Zone& zone) {
    marks.emplace_back(shape_json(zone.shape, 3, origin))["kind"] = kind;
  };
  for (const Zone& absorber : scene.absorbers) add_zone("absorber", absorber);
  for (const Zone& sink : scene.sinks) add_zone("sink", sink);
  for (const Outlet& outlet : scene.outlets) add_opening("outlet", outlet.opening);
  for (const Emitter& emitter : scene.emitters) add_opening("emitter", emitter.opening);
  return marks;
}

}  // namespace riada::lab
