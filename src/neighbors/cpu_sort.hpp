#pragma once

#include "neighbors/machine.hpp"

namespace riada {

/// A stable sort in two rounds: into buckets of bins, then within each bucket. The engine's sort is
/// made for points that are nearly in order. This one stays in the cache whatever their order.
class CpuSort {
 public:
  explicit CpuSort(Machine& machine) : spots_(machine), bins_(machine), cursors_(machine, 2) {}

  /// Runs on the threads of the current arena.
  void run(const SpotSort& job);

 private:
  Buffer<Spot> spots_;  ///< By bucket.
  Buffer<std::uint32_t> bins_;
  Buffer<std::uint32_t> cursors_;  ///< For each slice of the points and each bucket.
};

}  // namespace riada
