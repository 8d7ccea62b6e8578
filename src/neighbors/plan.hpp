#pragma once

#include <optional>
#include <span>
#include <vector>

#include "riada/detail/grid.hpp"

namespace riada {

constexpr double most_bins = 2e9;  ///< Of one index.

/// What is known of the points before a grid is chosen for them.
struct GridRequest {
  int dimensions = 3;
  double radius = 0;
  std::size_t points = 0;
  /// Lower and upper corner of the box that should hold them, measured from world tick 0.
  std::optional<std::array<Vector, 2>> bounds;
  Vector periods{};  ///< 0 on an open axis. A period is centred on world tick 0.
  IndexKind kind = IndexKind::automatic;
  double slack = 0;        ///< Added to the radius, for places that are known only roughly.
  std::size_t layers = 1;  ///< How many copies of a direct grid there would be.
};

struct GridPlan {
  Grid grid;
  Vector ticks_per_metre{};
};

/// A direct grid when the bounds are known and its table is small beside the points, else a hash.
/// Throws InputError for a period under twice the radius, or a forced grid that is too large.
GridPlan plan_grid(const GridRequest& request);

/// The memory of an index over `points` points.
std::size_t index_bytes(const Grid& grid, std::size_t points);

/// Of the occupied bins, the share that holds more than one cell. `home_of(point)` gives a bin
/// and a cell.
double collision_share(std::size_t points, std::size_t bins, const auto& home_of) {
  constexpr std::uint32_t nobody = ~0U;
  std::vector<std::uint32_t> first(bins, nobody);
  std::vector<bool> shared(bins);
  for (std::uint32_t point = 0; point < points; ++point) {
    const auto [bin, cell] = home_of(point);
    if (first[bin] == nobody) first[bin] = point;
    if (home_of(first[bin]).second != cell) shared[bin] = true;
  }
  return static_cast<double>(std::count(shared.begin(), shared.end(), true)) /
         static_cast<double>(bins - std::count(first.begin(), first.end(), nobody));
}

double collision_share(const Grid& grid, std::span<const Ticks> points);

}  // namespace riada
