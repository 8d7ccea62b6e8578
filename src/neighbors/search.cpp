#include "neighbors/search.hpp"

#include <fmt/format.h>

#include <numeric>

#include "neighbors/cpu_index.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr double most_radii =
    1e10;  // From the origin. Beyond, a double cannot tell the cells apart.

void require_room(double entries, std::size_t free_bytes) {
  if (entries * sizeof(std::uint32_t) <= static_cast<double>(free_bytes)) return;
  throw InputError(
      fmt::format("the lists would hold {:.3g} neighbours or more, too many for the {} bytes of "
                  "memory that are free; "
                  "reduce the radius",
                  entries, free_bytes));
}

}  // namespace

Search::Search(std::span<const Vector> points, GridRequest request)
    : ball{request.radius, request.periods},
      positions(points.begin(), points.end()),
      ticks(points.size()) {
  if (!(request.radius > 0) || std::isinf(request.radius)) {
    throw InputError(
        fmt::format("the radius is {}; it must be positive and finite", request.radius));
  }
  std::array<Vector, 2> bounds{};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (int a = 0; a < 3; ++a) {
      double& x = positions[i][a];
      if (!(std::abs(x) < most_radii * request.radius)) {
        throw InputError(fmt::format(
            "point {} has the coordinate {}; each must be finite, and within {:g} radii of 0", i, x,
            most_radii));
      }
      if (request.periods[a] > 0) x = std::remainder(x, request.periods[a]);
      bounds[0][a] = i == 0 ? x : std::min(bounds[0][a], x);
      bounds[1][a] = i == 0 ? x : std::max(bounds[1][a], x);
    }
  }
  request.points = points.size();
  request.bounds = request.bounds.value_or(bounds);
  const GridPlan plan = plan_grid(request);
  grid = plan.grid;
  parallel_each(positions.size(), [&](std::size_t i) {
    WorldTicks world{};
    for (int a = 0; a < 3; ++a) {
      world[a] = std::llrint(std::floor(positions[i][a] * plan.ticks_per_metre[a]));
      const std::int64_t first = grid.axes[a].first;
      if (request.periods[a] > 0) world[a] = std::clamp(world[a], first, -first - 1);
    }
    ticks[i] = grid.locate(world);
  });
}

void require_room_for_crowds(const Search& search, std::size_t free_bytes) {
  std::vector<std::uint32_t> counts(search.grid.bins());
  double pairs = 0;
  for (const Ticks& ticks : search.ticks) pairs += counts[search.grid.bin_of(ticks)]++;
  require_room(pairs, free_bytes);
}

void allot(NeighborLists& lists, std::size_t free_bytes) {
  std::exclusive_scan(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin(),
                      std::uint64_t{0});
  require_room(static_cast<double>(lists.offsets.back()), free_bytes);
  lists.indices.resize(lists.offsets.back());
}

NeighborLists find_on_cpu(const Search& search, std::size_t free_bytes) {
  require_room_for_crowds(search, free_bytes);
  const std::size_t count = search.ticks.size();
  std::vector<std::uint32_t> order(count);
  CpuIndex index(search.grid);
  index.build(
      count, [&](std::uint32_t i) { return search.ticks[i]; },
      [&](std::uint32_t i, std::uint32_t sorted) { order[sorted] = i; });

  const auto for_each_pair = [&](const auto& visit) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 256), [&](const auto& range) {
      Surroundings around;
      Candidates found;
      for (std::size_t k = range.begin(); k < range.end(); ++k) {
        const std::uint32_t i = order[k];
        found.size = 0;
        append_candidates(index.view(), search.ticks[i], around, found);
        std::size_t nth = 0;
        for (const std::uint32_t sorted : std::span(found.points.data(), found.size)) {
          const std::uint32_t j = order[sorted];
          if (j != i && search.ball.holds(search.positions[i], search.positions[j]))
            visit(i, j, nth++);
        }
      }
    });
  };
  NeighborLists lists{std::vector<std::uint64_t>(count + 1), {}};
  for_each_pair([&](std::uint32_t i, std::uint32_t, std::size_t) { ++lists.offsets[i]; });
  allot(lists, free_bytes);
  for_each_pair([&](std::uint32_t i, std::uint32_t j, std::size_t nth) {
    lists.indices[lists.offsets[i] + nth] = j;
  });
  return lists;
}

}  // namespace riada
