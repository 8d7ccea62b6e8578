#pragma once

#include <optional>
#include <span>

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

/// Of the bins that these points occupy, the share that holds more than one cell.
double collision_share(const Grid& grid, std::span<const Ticks> points);

}  // namespace riada
