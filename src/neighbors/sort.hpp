#pragma once

#include <atomic>
#include <optional>

#include "riada/detail/grid.hpp"

namespace riada {

/// A stable counting sort by bin, as the work of one point in each of its three rounds. Between
/// the first and the second, `counts` is summed into `starts`.
struct CountingSort {
  struct Entry {
    std::uint32_t bin;
    std::uint32_t arrival;  ///< Its turn at the bin's counter, which differs from run to run.
    std::uint32_t code;
  };

  static constexpr std::uint32_t left_out = ~0U;  ///< As a bin.

  Grid grid;
  std::uint32_t* counts;  ///< For each bin and one more. All 0 between sorts.
  std::uint32_t* starts;
  Entry* entries;
  std::uint32_t* members;
  std::uint32_t* codes;

  RIADA_SHARED void count(std::uint32_t point, std::uint32_t bin, std::uint32_t code) const {
#ifdef __CUDA_ARCH__
    const std::uint32_t arrival = atomicAdd(counts + bin, 1U);
#else
    const std::uint32_t arrival =
        std::atomic_ref(counts[bin]).fetch_add(1, std::memory_order_relaxed);
#endif
    entries[point] = {bin, arrival, code};
  }

  RIADA_SHARED void count(std::uint32_t point, const Ticks& ticks) const {
    count(point, grid.bin_of(ticks), Grid::code_of(ticks));
  }

  /// A point that is nowhere gets no sorted position, and the others close up.
  RIADA_SHARED void count(std::uint32_t point, const std::optional<Ticks>& ticks) const {
    if (ticks) return count(point, *ticks);
    entries[point].bin = left_out;
  }

  RIADA_SHARED void gather(std::uint32_t point) const {
    const Entry entry = entries[point];
    if (entry.bin == left_out) return;
    members[starts[entry.bin] + entry.arrival] = point;
    if (entry.arrival == 0) counts[entry.bin] = 0;
  }

  /// Within a bin the old order holds, so atomics leave no trace in the result.
  [[nodiscard]] RIADA_SHARED std::uint32_t position_of(std::uint32_t point,
                                                       std::uint32_t bin) const {
    const std::uint32_t begin = starts[bin];
    const std::uint32_t end = starts[bin + 1];
    std::uint32_t position = begin;
    for (std::uint32_t k = begin; k < end; ++k) position += members[k] < point ? 1 : 0;
    return position;
  }

  /// Calls `put(point, sorted_position)`.
  template <class Put>
  RIADA_SHARED void place(std::uint32_t point, const Put& put) const {
    const Entry entry = entries[point];
    if (entry.bin == left_out) return;
    const std::uint32_t position = position_of(point, entry.bin);
    codes[position] = entry.code;
    put(point, position);
  }
};

}  // namespace riada
