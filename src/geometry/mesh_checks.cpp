#include "geometry/mesh_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "geometry/region.hpp"
#include "geometry/surface.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

// A useful mesh is 2 spacings wide at least, so one in millimetres is a thousand times that.
constexpr double suspect_spacings = 2000;
constexpr double suspect_alone = 5000;  // With nothing else to go by.
constexpr double suspect_ratio = 10;    // To the rest of the scene.

/// Around the domain, the openings and all shapes but suspect meshes.
Box trusted_bounds(const Scene& scene) {
  Box bounds = scene.domain ? scene.domain->box : no_box;
  const auto add = [&](const Shape& shape) {
    const Box own = bounds_of(shape, scene.dimensions);
    const bool suspect = longest_side(own) >= suspect_spacings * scene.spacing;
    if (!suspect || !std::holds_alternative<Mesh>(shape)) bounds = enclose(bounds, own);
  };
  for (const Fluid& fluid : scene.fluids) add(fluid.shape);
  for (const Solid& solid : scene.solids) add(solid.shape);
  for (const Zone& sink : scene.sinks) add(sink.shape);
  for (const Emitter& in : scene.emitters) add(Sphere{in.opening.center, in.opening.size[0] / 2});
  for (const Outlet& out : scene.outlets) add(Sphere{out.opening.center, out.opening.size[0] / 2});
  return bounds;
}

void require_plausible(const Shape& shape, const std::string& source, bool holds_fluid,
                       const Scene& scene) {
  const auto* mesh = std::get_if<Mesh>(&shape);
  if (!mesh) return;
  const double size = longest_side(bounds_of(shape, scene.dimensions));
  const double rest = longest_side(trusted_bounds(scene));
  const double most = rest > 0 ? std::max(suspect_spacings * scene.spacing, suspect_ratio * rest)
                               : suspect_alone * scene.spacing;
  if (size >= most) {
    throw InputError(fmt::format(
        "{}: this mesh is {:g} m across, but {}the spacing is {:g} m; if it was saved in "
        "millimetres, write scale = {:g}, and if its size is right, give a [domain] as large",
        source, size, rest > 0 ? fmt::format("the rest of the scene is {:g} m and ", rest) : "",
        scene.spacing, mesh->placement.scale[0] / 1000));
  }
  if (size < scene.spacing / 2) {
    throw InputError(fmt::format(
        "{}: this mesh is only {:g} m across, and the spacing is {:g} m; raise its scale, which "
        "is {:g}, or reduce the spacing",
        source, size, scene.spacing, mesh->placement.scale[0]));
  }
  if (holds_fluid && std::ranges::all_of(mesh->surface->closed().faces, &Face::sheet)) {
    throw InputError(
        source + ": this mesh is flat, so it holds no fluid; close it, or make it a plain solid");
  }
}

void warn_of_gaps(const Shape& shape, const Region& region, const std::string& source, bool capped,
                  int dimensions, std::vector<std::string>& warnings) {
  constexpr std::array outcomes{
      "small holes are capped", "it is closed with a cap, since it must hold fluid",
      "it is so open that it counts as a sheet, with no thickness and no inside"};
  const auto outcome_of = [&](const Gap& gap) {
    return outcomes[!gap.wide ? 0 : capped && gap.roomy ? 1 : 2];
  };
  for (const std::string_view outcome : outcomes) {
    std::vector<Gap> gaps = std::get<Mesh>(shape).surface->gaps();
    std::erase_if(gaps, [&](const Gap& gap) {
      return outcome_of(gap) != outcome || region.on_open_end(gap.bounds);
    });
    if (gaps.empty()) continue;
    const Gap largest = std::ranges::max(gaps, {}, &Gap::area);
    const Vector middle = vector_of(middle_of(largest.bounds));
    const std::string where =
        fmt::format("{:.3g} m across at ({:.4g})", longest_side(largest.bounds),
                    fmt::join(middle.begin(), middle.begin() + dimensions, ", "));
    const std::string holes = gaps.size() == 1
                                  ? fmt::format("a hole {}", where)
                                  : fmt::format("{} holes, the largest {}", gaps.size(), where);
    warnings.push_back(fmt::format("{}: this mesh has {}; {}", source, holes, outcome));
  }
}

}  // namespace

void require_plausible_meshes(const Scene& scene) {
  for (const Solid& solid : scene.solids)
    require_plausible(solid.shape, solid.source, solid.container, scene);
  for (const Fluid& fluid : scene.fluids) require_plausible(fluid.shape, fluid.source, true, scene);
}

std::vector<std::string> mesh_warnings(const Scene& scene) {
  const auto has_gaps = [](const Shape& shape) {
    const auto* mesh = std::get_if<Mesh>(&shape);
    return mesh && !mesh->surface->gaps().empty();
  };
  std::vector<std::string> warnings;
  for (const Solid& solid : scene.solids) {
    if (!has_gaps(solid.shape)) continue;
    warn_of_gaps(solid.shape, Region(solid.shape, scene, solid.container), solid.source,
                 solid.container, scene.dimensions, warnings);
  }
  for (const Fluid& fluid : scene.fluids) {
    if (!has_gaps(fluid.shape)) continue;
    warn_of_gaps(fluid.shape, Region(fluid, scene), fluid.source, true, scene.dimensions, warnings);
  }
  return warnings;
}

}  // namespace riada
