#include "neighbors/plan.hpp"

#include <fmt/format.h>

#include "riada/error.hpp"

namespace riada {
namespace {

constexpr int hashed_cells = 1 << (32 - cell_shift);

/// A hash has this many bins for each point. Clearing and summing a table costs time in every
/// build, so a direct grid is taken only up to a few times that size.
constexpr double hash_bins_per_point = 4;
constexpr double grid_bins_per_point = 16;

/// With fewer than 3 cells, the cells on both sides of a point would be the same one. In a hash
/// the cells on both sides of the seam must also differ in their places within a block.
int periodic_cells(double fitting, const Grid::Axis& axis, bool hashed) {
  int cells = static_cast<int>(std::min(fitting, hashed_cells / 2.0));
  const int block = 1 << axis.block_shift;
  while (hashed && cells > block && (cells % block == 1 || cells % block == 2)) --cells;
  return cells < 3 ? 1 : cells;
}

double direct_bins(const GridRequest& request, double cell) {
  double bins = bins_per_cell * static_cast<double>(request.layers);
  for (int a = 0; a < request.dimensions; ++a) {
    const double extent = (*request.bounds)[1][a] - (*request.bounds)[0][a];
    const double cells = (request.periods[a] > 0 ? request.periods[a] : extent) / cell + 1;
    bins *= cells < hashed_cells / 2.0 ? cells : most_bins;
  }
  return bins;
}

bool wants_hash(const GridRequest& request, double cell) {
  if (request.kind == IndexKind::hash || !request.bounds) return true;
  const double bins = direct_bins(request, cell);
  if (request.kind == IndexKind::automatic) {
    const double affordable = grid_bins_per_point * static_cast<double>(request.points) + 16384;
    return bins > std::min(affordable, most_bins);
  }
  if (bins > most_bins) {
    throw InputError(fmt::format(
        "a direct grid over this box needs more than the limit of {:.0e} bins; use the hash",
        most_bins));
  }
  return false;
}

}  // namespace

GridPlan plan_grid(const GridRequest& request) {
  const double cell = (request.radius + request.slack) * cell_margin;
  const bool hashed = wants_hash(request, cell);
  GridPlan plan;
  if (hashed) {
    const double bins = hash_bins_per_point * static_cast<double>(request.points);
    plan.grid.slots = static_cast<std::uint32_t>(std::min(bins, most_bins) / bins_per_block) + 2;
  }
  for (int a = 0; a < request.dimensions; ++a) {
    Grid::Axis& axis = plan.grid.axes[a];
    axis.block_shift = a == 0 ? block_width_shift : block_rows_shift / (request.dimensions - 1);
    plan.ticks_per_metre[a] = ticks_per_cell / cell;
    if (const double period = request.periods[a]; period > 0) {
      if (period < 2 * request.radius) {
        throw InputError(fmt::format(
            "the period along {}, {:g}, is less than twice the radius {:g}; lengthen the period or "
            "shorten the radius",
            "xyz"[a], period, request.radius));
      }
      axis.cells = periodic_cells(period / cell, axis, hashed);
      axis.wraps = axis.cells > 1;
      axis.first = -std::int64_t{axis.cells} * ticks_per_cell / 2;
      plan.ticks_per_metre[a] = static_cast<double>(axis.cells) * ticks_per_cell / period;
    } else if (hashed) {
      axis.cells = hashed_cells;
      axis.wraps = true;
      axis.first = -(std::int64_t{1} << 31);  // Keeps the seam far from the origin.
    } else {
      const auto& [low, high] = *request.bounds;
      axis.cells = static_cast<int>((high[a] - low[a]) / cell) + 1;
      axis.first = static_cast<std::int64_t>(std::floor(low[a] * plan.ticks_per_metre[a]));
    }
  }
  return plan;
}

std::size_t index_bytes(const Grid& grid, std::size_t points) {
  return (2 * grid.bins() + 5 * points) * sizeof(std::uint32_t);
}

double collision_share(const Grid& grid, std::span<const Ticks> points) {
  if (!grid.hashed() || points.empty()) return 0;
  return collision_share(points.size(), grid.bins(), [&](std::uint32_t i) {
    return std::pair(grid.bin_of(points[i]), Grid::patch_of(points[i]));
  });
}

}  // namespace riada
