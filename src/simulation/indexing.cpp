#include "simulation/indexing.hpp"

#include "neighbors/plan.hpp"
#include "simulation/scales.hpp"

namespace riada {
namespace {

GridPlan plan_index(const Scene& scene, const Setup& setup, double radius, IndexKind kind) {
  GridRequest request{scene.dimensions, radius, setup.planned, {}, periods_of(scene), kind};
  // A rank crops a direct grid to its own part, but not across the seam of a period.
  if (request.periods != Vector{}) request.layers = setup.team->ranks();
  std::optional<Box> known = setup.enclosure;
  if (!known && scene.domain) known = enclose(scene.domain->box, fluid_bounds(scene));
  if (!known && kind == IndexKind::grid) known = setup.survey.bounds;
  if (known) {
    const Point origin = point_of(setup.layout.space.origin);
    request.bounds = {vector_of(point_of(known->min) - origin),
                      vector_of(point_of(known->max) - origin)};
  }
  return plan_grid(request);
}

}  // namespace

void lay_out_space(const Scene& scene, Setup& setup) {
  const Survey& survey = setup.survey;
  Space& space = setup.layout.space;
  space.radius = static_cast<float>(survey.radius);
  for (int a = 0; a < scene.dimensions; ++a) {
    space.periodic[a] = periods_of(scene)[a] > 0;
    const Box& box = space.periodic[a] && scene.domain ? scene.domain->box : survey.bounds;
    space.origin[a] = (box.min[a] + box.max[a]) / 2;
  }

  const GridPlan plan = plan_index(scene, setup, survey.radius, scene.solver.neighbors);
  setup.layout.grid = plan.grid;
  for (int a = 0; a < scene.dimensions; ++a) {
    const double extent = (survey.bounds.max[a] - survey.bounds.min[a]) / survey.radius;
    const auto lap_cells =
        std::bit_ceil(static_cast<std::uint32_t>(std::clamp(4 * extent, 256.0, 65536.0)));
    space.ticks_per_lap[a] = ticks_per_cell * (space.periodic[a] ? plan.grid.axes[a].cells
                                                                 : static_cast<int>(lap_cells));
    space.unit[a] =
        static_cast<float>(space.ticks_per_lap[a] / plan.ticks_per_metre[a] / Space::lap);
  }
}

Layout reindexed(const Scene& scene, const Setup& setup, double support, IndexKind kind) {
  const GridPlan plan = plan_index(scene, setup, support * scene.spacing, kind);
  Layout layout = setup.layout;
  layout.grid = plan.grid;
  layout.support = static_cast<float>(support);
  Space& space = layout.space;
  space.radius = static_cast<float>(support * scene.spacing);
  for (int a = 0; a < scene.dimensions; ++a) {
    // Rounding down only widens the cells.
    const auto fitting = static_cast<int>(plan.ticks_per_metre[a] * space.unit[a] * Space::lap);
    space.ticks_per_lap[a] = space.periodic[a] ? ticks_per_cell * plan.grid.axes[a].cells : fitting;
  }
  return layout;
}

}  // namespace riada
