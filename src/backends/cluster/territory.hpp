#pragma once

#include <span>
#include <vector>

#include "program/space.hpp"

// Space is shared out by recursive bisection (Berger and Bokhari 1987), in world ticks.
namespace riada {

/// No neighbour is farther along any axis: a radius is at most a cell, and ticks are rounded down.
constexpr std::int64_t reach_in_ticks = ticks_per_cell + 1;

/// Cut m parts the ranks from `first` up to `end` at m = (`first` + `end`) / 2. Cut 0 is not used.
struct Cut {
  std::int64_t axis = 0;
  WorldTicks first{};  ///< Of the upper side.

  /// The other axes break ties, so that a cut can go through a plane of a lattice.
  [[nodiscard]] RIADA_SHARED bool is_above(const WorldTicks& ticks) const {
    for (std::int64_t k = axis; k < axis + 3; ++k) {
      if (ticks[k % 3] != first[k % 3]) return ticks[k % 3] < first[k % 3];
    }
    return false;
  }
};

RIADA_SHARED int owner_of(const WorldTicks& ticks, const Cut* cuts, int ranks) {
  int first = 0;
  for (int end = ranks; end - first > 1;) {
    const int middle = (first + end) / 2;
    (cuts[middle].is_above(ticks) ? end : first) = middle;
  }
  return first;
}

/// Cuts that give each rank as many of the samples.
std::vector<Cut> bisect(std::vector<WorldTicks> samples, int ranks);

/// The box around what a rank owns. Two overlap by the tick of the cut between them. Those at the
/// edge reach out without end, and one that is widened may lie across the seam of a period.
struct Territory {
  WorldTicks low{};
  WorldTicks width{};
  WorldTicks period{};  ///< 0 on an axis that is open, or was never cut.

  static Territory of(int rank, std::span<const Cut> cuts, const Space& space);

  [[nodiscard]] RIADA_SHARED bool contains(const WorldTicks& ticks) const {
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) {
      std::int64_t offset = ticks[a] - low[a];
      offset += offset < 0 ? period[a] : offset >= period[a] ? -period[a] : 0;
      if (offset < 0 || offset >= width[a]) return false;
    }
    return true;
  }

  /// Wider by `margin` on each side, or narrower.
  [[nodiscard]] Territory widened(std::int64_t margin) const;

  [[nodiscard]] bool meets(const Territory& other) const;

  /// The cells of a direct grid that it touches.
  [[nodiscard]] Grid crop(Grid grid) const;
};

}  // namespace riada
