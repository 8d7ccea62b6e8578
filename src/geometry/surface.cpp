#include "geometry/surface.hpp"

#include <fmt/format.h>

#include <numbers>

#include "geometry/mass.hpp"
#include "geometry/shells.hpp"
#include "riada/error.hpp"
#include "riada/mesh.hpp"

namespace riada {
namespace {

constexpr std::size_t most_triangles = 5'000'000;
constexpr double wide_share = 0.1;

void require_sound(const Triangles& triangles) {
  require_few_triangles(triangles.corners.size());
  for (const auto& corners : triangles.corners) {
    if (std::ranges::max(corners) < triangles.vertices.size()) continue;
    throw InputError(
        fmt::format("a triangle uses vertex {}, and the mesh has only {}; count from 0",
                    std::ranges::max(corners), triangles.vertices.size()));
  }
  for (const Vector& vertex : triangles.vertices) {
    if (length(point_of(vertex)) < endless / 10) continue;
    throw InputError(fmt::format("the mesh has a vertex at ({:g}, {:g}, {:g}); mend or remove it",
                                 vertex[0], vertex[1], vertex[2]));
  }
}

bool is_wide(const Shell& shell) {
  double open = 0;
  for (const Hole& hole : shell.holes) open += area_of(hole.cap);
  return open > 0 && open > wide_share * (open + area_of(shell.faces));
}

/// Adds the caps after the faces, and turns them all outward. Returns whether they hold anything.
bool close(Shell& shell, std::uint32_t number, int dimensions) {
  std::vector<Face>& faces = shell.faces;
  for (const Hole& hole : shell.holes) {
    for (const Face& face : hole.cap) faces.push_back({face.corners, faces[0].patch});
  }
  const MassProperties mass = mass_properties(faces, dimensions);
  for (Face& face : faces) {
    face.shell = number;
    if (mass.volume < 0) face.flip();
  }
  return abs(mass.volume) > mass.area * tolerance_of(box_around(faces, dimensions));
}

}  // namespace

void require_few_triangles(std::size_t count) {
  if (count <= most_triangles) return;
  throw InputError(fmt::format("the mesh has more than the limit of {} triangles; save it coarser",
                               most_triangles));
}

Surface::Surface(Triangles triangles, int dimensions) {
  require_sound(triangles);
  std::vector<Shell> shells = shells_of(std::move(triangles));
  if (shells.empty())
    throw InputError("the mesh has no triangle with an area; save it as a surface of triangles");
  Box bounds = no_box;
  std::vector<Box> extents;
  for (const Shell& shell : shells)
    bounds = enclose(bounds, extents.emplace_back(box_around(shell.faces, 3)));
  const double tolerance = tolerance_of(bounds);

  struct Kind {
    std::size_t own_faces;
    bool wide;
    bool roomy;
  };
  std::vector<Kind> kinds;
  for (Shell& shell : shells) {
    const Fin fin = shell.fin;
    bool wide = fin == Fin::no && is_wide(shell);
    if (dimensions == 2) {
      shell = cut_of(shell, tolerance);
      wide = wide && is_wide(shell);
    }
    const std::size_t own_faces = shell.faces.size();
    const bool roomy = own_faces > 0 && close(shell, kinds.size(), dimensions) && fin != Fin::free;
    kinds.push_back({own_faces, wide, roomy});
    if (fin != Fin::no && !roomy) continue;
    for (const Hole& hole : shell.holes) {
      const Gap gap{box_around(hole.cap, dimensions), area_of(hole.cap), wide, roomy};
      const bool slit = gap.area <= tolerance * std::pow(longest_side(gap.bounds), dimensions - 2);
      if (own_faces > 0 && !hole.cap.empty() && !slit) gaps_.push_back(gap);
    }
  }

  const auto hull_of = [&](bool cap_wide_gaps) {
    std::vector<Face> faces;
    for (std::size_t k = 0; k < shells.size(); ++k) {
      const bool sheet = !kinds[k].roomy || (kinds[k].wide && !cap_wide_gaps);
      const std::span all(shells[k].faces);
      for (const Face& face : sheet ? all.first(kinds[k].own_faces) : all)
        faces.emplace_back(face).sheet = sheet;
    }
    return std::make_unique<Hull>(unite(std::move(faces), extents, dimensions));
  };
  solid_ = hull_of(false);
  if (std::ranges::any_of(kinds, [](const Kind& kind) { return kind.wide && kind.roomy; }))
    closed_ = hull_of(true);
  if (solid_->faces.empty()) {
    throw InputError(fmt::format(
        "a scene in 2D cuts a mesh at z = 0, and this one, from z = {:g} to {:g}, has nothing "
        "there; move it with translate",
        bounds.min[2], bounds.max[2]));
  }
}

void place(std::span<Vector> points, const Placement& placement) {
  std::array<Point, 3> axes;  // Where the file's axes end up.
  for (int a = 0; a < 3; ++a) axes[a][a] = placement.scale[a];
  for (int about = 0; about < 3; ++about) {
    const double angle = std::remainder(placement.rotate[about], 360) * std::numbers::pi / 180;
    const auto exact = [](double value) { return abs(value) < 1e-15 ? 0 : value; };
    const Point pivot = along_axis(about);
    for (Point& axis : axes) {
      const Point kept = axis[about] * pivot;
      axis = kept + exact(std::cos(angle)) * (axis - kept) +
             exact(std::sin(angle)) * cross(pivot, axis);
    }
  }
  for (Vector& p : points) {
    p = vector_of(p[0] * axes[0] + p[1] * axes[1] + p[2] * axes[2] + point_of(placement.translate));
  }
}

Mesh make_mesh(Triangles triangles, const Placement& placement, int dimensions) {
  place(triangles.vertices, placement);
  return {"", placement, std::make_shared<Surface>(std::move(triangles), dimensions)};
}

}  // namespace riada
