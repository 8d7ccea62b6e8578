#include "backends/cluster/territory.hpp"

namespace riada {
namespace {

constexpr std::int64_t far = std::int64_t{1} << 60;

/// By the variance, which spray sways less than it does the extent.
int widest_axis(std::span<const WorldTicks> samples) {
  Vector sums{};
  Vector squares{};
  for (const WorldTicks& sample : samples) {
    for (int a = 0; a < 3; ++a) {
      const auto offset = static_cast<double>(sample[a] - samples.front()[a]);
      sums[a] += offset;
      squares[a] += offset * offset;
    }
  }
  for (int a = 0; a < 3; ++a) squares[a] -= sums[a] * sums[a] / static_cast<double>(samples.size());
  return static_cast<int>(std::ranges::max_element(squares) - squares.begin());
}

void bisect(std::span<WorldTicks> samples, int first, int end, std::vector<Cut>& cuts) {
  if (end - first < 2 || samples.empty()) return;
  const int middle = (first + end) / 2;
  const int axis = widest_axis(samples);
  const std::ptrdiff_t lower = std::ssize(samples) * (middle - first) / (end - first);
  const auto before = [axis](const WorldTicks& a, const WorldTicks& b) {
    return a[axis] != b[axis] ? a[axis] < b[axis] : Cut{axis, b}.is_above(a);
  };
  std::ranges::nth_element(samples, samples.begin() + lower, before);
  cuts[middle] = {axis, samples[lower]};
  bisect(samples.first(lower), first, middle, cuts);
  bisect(samples.subspan(lower), middle, end, cuts);
}

}  // namespace

std::vector<Cut> bisect(std::vector<WorldTicks> samples, int ranks) {
  std::vector<Cut> cuts(ranks);
  bisect(samples, 0, ranks, cuts);
  return cuts;
}

Territory Territory::of(int rank, std::span<const Cut> cuts, const Space& space) {
  Territory box{.low = {-far, -far, -far}};
  WorldTicks high{far, far, far};
  for (int first = 0, end = static_cast<int>(cuts.size()); end - first > 1;) {
    const int middle = (first + end) / 2;
    const std::int64_t axis = cuts[middle].axis;
    if (space.periodic[axis] && box.period[axis] == 0) {
      box.period[axis] = space.ticks_per_lap[axis];
      high[axis] = box.period[axis] / 2;
      box.low[axis] = -high[axis];
    }
    const std::int64_t tick = cuts[middle].first[axis] + (rank < middle ? 1 : 0);
    (rank < middle ? high : box.low)[axis] = std::clamp(tick, box.low[axis], high[axis]);
    (rank < middle ? end : first) = middle;
  }
  for (int a = 0; a < 3; ++a) box.width[a] = high[a] - box.low[a];
  return box;
}

Territory Territory::widened(std::int64_t margin) const {
  Territory wider = *this;
  for (int a = 0; a < 3; ++a) {
    wider.low[a] -= margin;
    wider.width[a] += 2 * margin;
  }
  return wider;
}

bool Territory::meets(const Territory& other) const {
  for (int a = 0; a < 3; ++a) {
    const auto overlaps = [&](std::int64_t shift) {
      const std::int64_t apart = other.low[a] + shift - low[a];
      return apart < width[a] && -apart < other.width[a];
    };
    if (!overlaps(0) && !overlaps(period[a]) && !overlaps(-period[a])) return false;
  }
  return true;
}

Grid Territory::crop(Grid grid) const {
  for (int a = 0; a < 3; ++a) {
    Grid::Axis& axis = grid.axes[a];
    const std::int64_t first = (low[a] - axis.first) >> cell_shift;
    const std::int64_t last = (low[a] + width[a] - axis.first) >> cell_shift;
    if (axis.cells < 3 || (axis.wraps && (first < 0 || last >= axis.cells))) continue;
    // With one cell, an axis would take no part in the search.
    const std::int64_t from = std::clamp<std::int64_t>(first, 0, axis.cells - 2);
    axis.cells = static_cast<int>(std::clamp<std::int64_t>(last + 1, from + 2, axis.cells) - from);
    axis.first += from << cell_shift;
    axis.wraps = false;
  }
  return grid;
}

}  // namespace riada
