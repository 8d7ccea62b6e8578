#include "neighbors/charting.hpp"

#include <fmt/format.h>

#include "neighbors/plan.hpp"

namespace riada {
namespace {

constexpr double most_radii = 1e9;  // From the origin. There a spot is only as fine as a radius.
constexpr double units_per_lap = 0x1p32;
constexpr std::size_t most_points = 2'000'000'000;

/// What floats add to the error of the quick test, and doubles at `most_radii`, in radii.
constexpr double rounding = 2e-6;

/// Finds the first fault in points that are known to have one.
[[noreturn]] void name_fault(Machine& machine, Points points, double limit, std::string_view noun) {
  const auto bytes =
      to_host(machine, static_cast<const std::byte*>(points.coordinates), points.bytes());
  points.coordinates = bytes.data();
  for (std::size_t i = 0; i < points.count; ++i) {
    for (const double x : points[i]) {
      if (std::abs(x) <= limit) continue;
      throw InputError(fmt::format(
          "{} {} has the coordinate {}; each must be finite, and within {:g} radii of 0", noun, i,
          x, most_radii));
    }
  }
  throw InputError(
      fmt::format("a {} changed while it was read; let its writer finish first", noun));
}

}  // namespace

void require_sound(const NeighborOptions& options) {
  if (!(options.radius >= 1e-100 && options.radius <= 1e100)) {
    throw InputError(
        fmt::format("the radius is {}; it must be positive, from 1e-100 to 1e100", options.radius));
  }
  for (const double period : options.periods) {
    if (period >= 0 && period <= most_radii * options.radius) continue;
    throw InputError(
        fmt::format("a period is {}; write a length of up to {:g} radii, or 0 for an open axis",
                    period, most_radii));
  }
  if (options.threads < 0)
    throw InputError("threads is negative; write a count, or 0 for every core");
}

Extent checked_extent(Machine& machine, const Points& points, double radius,
                      std::string_view noun) {
  if (points.dimensions != 2 && points.dimensions != 3) {
    throw InputError(
        fmt::format("each {} has {} coordinates; it must have 2 or 3", noun, points.dimensions));
  }
  if (points.count > most_points) {
    throw InputError(fmt::format("a count of {} is over the limit of {}; search in parts",
                                 points.count, most_points));
  }
  if (points.count == 0) return {{}, {}};
  machine.require_own(points.coordinates, "the coordinates");
  machine.require_own(points.batch, "the batch");
  const Extent extent = machine.measure(points);
  const double limit = most_radii * radius;
  for (int a = 0; a < 3; ++a) {
    if (extent.low[a] < -limit || extent.high[a] > limit) name_fault(machine, points, limit, noun);
  }
  if (extent.least_cloud < 0) {
    throw InputError(fmt::format("a {} has the batch index {}; number the clouds from 0", noun,
                                 extent.least_cloud));
  }
  return extent;
}

Chart plan_chart(const Points& points, const Extent& extent, const NeighborOptions& options) {
  const double radius = options.radius;
  Chart chart{.radius = radius, .clouds = static_cast<std::uint32_t>(extent.last_cloud) + 1};
  const double rim = 2 * radius;  // Queries are drawn in to so far from the points.
  std::array<Vector, 2> bounds{};
  Vector units{};
  for (int a = 0; a < points.dimensions; ++a) {
    Chart::Axis& axis = chart.axes[a];
    const double width = extent.high[a] - extent.low[a];
    axis.period = options.periods[a];
    axis.origin = axis.period > 0 ? 0 : extent.low[a] - rim;
    units[a] = (axis.period > 0 ? axis.period : 2 * (width + 2 * rim)) / units_per_lap;
    axis.units_per_length = 1 / units[a];
    axis.radii_per_unit = static_cast<float>(units[a] / radius);
    bounds[0][a] = rim;
    bounds[1][a] = rim + width;
  }
  // Two spots are each up to a unit off along each axis.
  const double error = 4 * *std::max_element(units.begin(), units.end()) / radius + rounding;
  const GridPlan plan = plan_grid({.dimensions = points.dimensions,
                                   .radius = radius,
                                   .points = points.count,
                                   .bounds = bounds,
                                   .periods = options.periods,
                                   .kind = options.index,
                                   .slack = error * radius,
                                   .layers = chart.clouds});
  chart.grid = plan.grid;
  for (int a = 0; a < points.dimensions; ++a) {
    chart.axes[a].ticks_per_unit = plan.ticks_per_metre[a] * units[a];
    if (chart.axes[a].period > 0) chart.grid.axes[a].first = 0;
  }
  // Clouds mingle in a hash, and only the exact test tells them apart.
  chart.edge = chart.grid.hashed() && chart.clouds > 1 ? 0 : 1;
  chart.doubt = static_cast<float>((1 + error) * (1 + error) - chart.edge);
  return chart;
}

}  // namespace riada
