#pragma once

#include "neighbors/cuda_support.cuh"
#include "neighbors/sort.hpp"

namespace riada {

/// Up to 32 candidates in a row of memory: bit b of `mask` stands for sorted position `last` - b.
struct alignas(8) Batch {
  std::uint32_t last;
  std::uint32_t mask;

  /// Removes and returns the lowest position. The mask must not be empty.
  __device__ std::uint32_t take() {
    const int bit = 31 - __clz(static_cast<int>(mask));
    mask ^= 1U << bit;
    return last - bit;
  }
};

/// Calls `visit(batch)` with every point within a radius of `ticks`, each once, and a few that
/// lie beyond it.
template <class Visit>
__device__ __forceinline__ void for_each_batch(const IndexView& index, const Ticks& ticks,
                                               Visit&& visit) {
  index.grid.for_each_run(ticks, [&](std::uint32_t first_bin, std::uint32_t end_bin, Sieve sieve) {
    std::uint32_t begin = __ldg(index.starts + first_bin);
    const std::uint32_t end = __ldg(index.starts + end_bin);
    while (begin < end) {
      std::uint32_t next = begin & ~3U;  // Codes are read 16 aligned bytes at a time.
      const std::uint32_t stop = ::min(next + 32, end);
      std::uint32_t mask = 0;
      const auto sift = [&](std::uint32_t code) {
        const int bytes = static_cast<int>(code - sieve.center);
        mask = __funnelshift_l(__dp4a(bytes, bytes, -sieve.limit), mask, 1);  // Takes the sign.
      };
#pragma unroll 1
      do {
        const auto* codes = reinterpret_cast<const uint4*>(index.codes + next);
        const uint4 a = __ldg(codes);
        const uint4 b = __ldg(codes + 1);
        sift(a.x), sift(a.y), sift(a.z), sift(a.w), sift(b.x), sift(b.y), sift(b.z), sift(b.w);
        next += 8;
      } while (next < stop);
      mask = mask >> (next - stop) & ~0U >> (32 - (stop - begin));
      if (mask != 0) visit(Batch{stop - 1, mask});
      begin = stop;
    }
  });
}

class CudaIndex {
 public:
  CudaIndex(const Grid& grid, std::size_t capacity, cudaStream_t stream);

  /// Asks `locate(point)` for each point's ticks, then tells `place(point, sorted_position)`.
  /// It only enqueues, so a graph can capture it.
  template <class Locate, class Place>
  void build(DeviceCount points, const Locate& locate, const Place& place) {
    const CountingSort sort{grid_,          counts_.get(),  starts_.get(),
                            entries_.get(), members_.get(), codes_.get()};
    launch_each(points, stream_, [=] __device__(std::uint32_t i) { sort.count(i, locate(i)); });
    sum_counts();
    launch_each(points, stream_, [=] __device__(std::uint32_t i) { sort.gather(i); });
    launch_each(points, stream_, [=] __device__(std::uint32_t i) { sort.place(i, place); });
  }

  [[nodiscard]] IndexView view() const { return {grid_, starts_.get(), codes_.get()}; }

 private:
  /// Without a workspace, it only finds how large that must be.
  void sum_counts();

  Grid grid_;
  cudaStream_t stream_;
  DeviceArray<std::uint32_t> counts_;
  DeviceArray<std::uint32_t> starts_;
  DeviceArray<CountingSort::Entry> entries_;
  DeviceArray<std::uint32_t> members_;
  DeviceArray<std::uint32_t> codes_;
  DeviceArray<std::byte> workspace_;
  std::size_t workspace_bytes_ = 0;
};

}  // namespace riada
