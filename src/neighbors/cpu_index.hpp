#pragma once

#include <tbb/parallel_for.h>

#include <vector>

#include "neighbors/sort.hpp"

namespace riada {

/// Runs `body(i)` for each i below `count`, on the threads of the current arena.
template <class Body>
void parallel_each(std::size_t count, const Body& body, std::size_t grain = 2048) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), [&](const auto& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) body(i);
  });
}

/// Writes to each of `size` sums the total of the counts before it. For `uint32_t` and `int64_t`.
template <class Sum>
void sum_counts(const std::uint32_t* counts, Sum* sums, std::size_t size);

/// Sorted positions of points, in a buffer that is kept from one use to the next.
struct Candidates {
  std::vector<std::uint32_t> points;
  std::size_t size = 0;

  void make_room(std::size_t more) {
    if (size + more > points.size()) points.resize(size + more + size / 4);
  }
};

/// All the candidates of one patch, kept for as long as the points that ask lie in it.
struct Surroundings : Candidates {
  Ticks patch{1, 1, 1};  // No patch has these.
  std::vector<std::uint32_t> codes;
};

/// Appends every point within a radius of `ticks`, each once, and a few that lie beyond it.
void append_candidates(const IndexView& index, const Ticks& ticks, Surroundings& around,
                       Candidates& found);

class CpuIndex {
 public:
  explicit CpuIndex(const Grid& grid)
      : grid_(grid), counts_(grid.bins() + 1), starts_(grid.bins() + 1) {}

  /// Asks `locate(point)` for each point's ticks, then tells `place(point, sorted_position)`.
  template <class Locate, class Place>
  void build(std::size_t count, const Locate& locate, const Place& place) {
    entries_.resize(count);
    members_.resize(count);
    codes_.resize(count + code_padding);
    const CountingSort sort{grid_,           counts_.data(),  starts_.data(),
                            entries_.data(), members_.data(), codes_.data()};
    parallel_each(count, [&](std::uint32_t i) { sort.count(i, locate(i)); });
    sum_counts(counts_.data(), starts_.data(), counts_.size());
    parallel_each(count, [&](std::uint32_t i) { sort.gather(i); });
    parallel_each(count, [&](std::uint32_t i) { sort.place(i, place); });
  }

  [[nodiscard]] IndexView view() const { return {grid_, starts_.data(), codes_.data()}; }

 private:
  Grid grid_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> starts_;
  std::vector<CountingSort::Entry> entries_;
  std::vector<std::uint32_t> members_;
  std::vector<std::uint32_t> codes_;
};

}  // namespace riada
