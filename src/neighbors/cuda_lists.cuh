#pragma once

#include <cuda_pipeline.h>

#include "neighbors/cuda_index.cuh"
#include "neighbors/search.hpp"

// One thread is one asker. Counting keeps the outcome of its tests as masks, from which a warp
// then writes its lists one after the other, each as one stretch of memory.
namespace riada {

constexpr unsigned warp = 32;
constexpr unsigned all_lanes = ~0U;
constexpr unsigned list_threads = 128;

/// Slot k of a warp's askers is one stretch of memory.
struct KeptBatches {
  static constexpr unsigned slots = 19;  ///< Two for each row of cells: about 100 neighbours in 3D.

  Batch* batches;
  std::uint8_t* used;  ///< Of each asker's slots. 0 if they were too few.

  static std::size_t size_for(std::size_t askers) { return (askers / warp + 1) * warp * slots; }

  __device__ Batch* of(std::uint32_t rank) const {
    return batches + (std::size_t{rank / warp} * slots * warp + rank % warp);
  }
};

__device__ __forceinline__ Spot load(const Spot* spot) {
  const uint4 words = __ldg(reinterpret_cast<const uint4*>(spot));
  return {{words.x, words.y, words.z}, words.w};
}

__device__ __forceinline__ bool is_pair(const Search& search, const Spot& asker, const Spot& spot) {
  const Chart& chart = search.index.chart;
  const float excess = chart.excess(asker, spot);
  return fabsf(excess) <= chart.doubt ? search.reaches(asker.id, spot.id) : excess < 0;
}

/// The mask of the pairs among up to 32 ranks.
__device__ __forceinline__ std::uint32_t sift(const Search& search, const Spot& asker,
                                              std::uint32_t begin, std::uint32_t end) {
  const Chart& chart = search.index.chart;
  const Spot* spot = search.index.spots + begin;
  std::uint32_t mask = 0;
  float closest_call = INFINITY;
  int left = static_cast<int>(end - begin);
#pragma unroll 1
  do {
#pragma unroll
    for (int k = 0; k < 4; ++k) {
      const float excess = chart.excess(asker, load(spot++));
      mask = __funnelshift_l(__float_as_uint(excess), mask, 1);  // Takes the sign.
      closest_call = fminf(closest_call, fabsf(excess));
    }
    left -= 4;
  } while (left > 0);
  if (closest_call > chart.doubt) return mask >> -left;
  mask = 0;
#pragma unroll 1
  for (; begin < end; ++begin)
    mask = mask << 1 | is_pair(search, asker, load(search.index.spots + begin));
  return mask;
}

/// Only long lists count as `spent`, since only they take long.
static __global__ void __launch_bounds__(list_threads, 8)
    count_kernel(const __grid_constant__ Search search, std::uint32_t* counts, KeptBatches kept,
                 unsigned long long* spent, unsigned long long room) {
  constexpr std::uint32_t long_list = 4096;
  const std::uint32_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= search.queries.count) return;
  const Spot asker = load(search.askers + rank);
  const std::uint32_t self = search.among_themselves() ? rank : ~0U;
  const unsigned slots = kept.batches != nullptr ? KeptBatches::slots : 0;
  Batch* const slot = kept.of(rank);
  unsigned used = 0;
  std::uint32_t count = 0;
  const auto sift_run = [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t stop = 0; begin < end; begin = stop) {
      stop = ::min(begin + warp, end);
      std::uint32_t mask = sift(search, asker, begin, stop);
      if (self >= begin && self < stop) mask &= ~(1U << (stop - 1 - self));
      if (mask == 0) continue;
      if (used < slots) slot[used * warp] = {stop - 1, mask};
      ++used;
      count += __popc(mask);
    }
  };
  if (__ldcg(spent) <= room)
    search.index.for_each_run(asker, search.queries.cloud_of(asker.id), sift_run);
  if (slots > 0) kept.used[rank] = used <= slots ? used : 0;
  if (count >= long_list) atomicAdd(spent, count);
  counts[asker.id] = count;
}

/// A whole warp searches again for one asker.
static __device__ __noinline__ void fill_together(const Search& search, std::uint32_t rank,
                                                  std::int32_t* list) {
  const unsigned lane = threadIdx.x % warp;
  const Spot asker = load(search.askers + rank);
  const std::uint32_t self = search.among_themselves() ? rank : ~0U;
  const auto fill_run = [&](std::uint32_t begin, std::uint32_t end) {
    for (; begin < end; begin += warp) {
      const std::uint32_t own = begin + lane;
      const Spot spot = load(search.index.spots + ::min(own, end));
      const bool near = own < end && own != self && is_pair(search, asker, spot);
      const unsigned mask = __ballot_sync(all_lanes, near);
      if (near) list[__popc(mask & ((1U << lane) - 1))] = static_cast<std::int32_t>(spot.id);
      list += __popc(mask);
    }
  };
  search.index.for_each_run(asker, search.queries.cloud_of(asker.id), fill_run);
}

static __global__ void __launch_bounds__(list_threads, 5)
    fill_kernel(const __grid_constant__ Search search, const std::int64_t* __restrict__ offsets,
                KeptBatches kept, std::int32_t* __restrict__ indices) {
  __shared__ Batch batches[KeptBatches::slots][list_threads];
  __shared__ std::uint32_t ranks[list_threads][warp + 1];
  __shared__ std::int32_t* lists[list_threads];  // Where each goes on.
  const std::uint32_t rank = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned lane = threadIdx.x % warp;
  const unsigned first_row = threadIdx.x - lane;
  unsigned used = 0;
  std::uint32_t left = 0;
  std::int32_t* list = nullptr;
  if (rank < search.queries.count) {
    used = kept.used[rank];
    for (unsigned k = 0; k < used; ++k)
      __pipeline_memcpy_async(&batches[k][threadIdx.x], kept.of(rank) + k * warp, sizeof(Batch));
    const std::int64_t* const offset = offsets + search.askers[rank].id;
    list = indices + offset[0];
    left = static_cast<std::uint32_t>(offset[1] - offset[0]);
  }
  const unsigned crowded = __ballot_sync(all_lanes, left > 0 && used == 0);
  if (used == 0) left = 0;
  __pipeline_commit();
  __pipeline_wait_prior(0);

  Batch batch{0, 0};
  for (unsigned slot = 0; __any_sync(all_lanes, left > 0); __syncwarp()) {
    // A piece ends on a multiple of 64 bytes, since memory is slow to write a part of those.
    const unsigned skew = reinterpret_cast<std::uintptr_t>(list) % 64 / sizeof(*list);
    const unsigned piece = left <= warp ? left : warp - skew;
    for (unsigned k = 0; k < piece; ++k) {
      if (batch.mask == 0) batch = batches[slot++][threadIdx.x];
      ranks[threadIdx.x][k] = batch.take();
    }
    lists[threadIdx.x] = list;
    list += piece;
    left -= piece;
    __syncwarp();

    std::int32_t ids[warp];  // All are asked for before any is needed.
#pragma unroll
    for (unsigned row = 0; row < warp; ++row) {
      const bool has = lane < __shfl_sync(all_lanes, piece, row);
      ids[row] =
          has ? static_cast<std::int32_t>(__ldg(search.ids + ranks[first_row + row][lane])) : -1;
    }
#pragma unroll
    for (unsigned row = 0; row < warp; ++row) {
      if (ids[row] >= 0) lists[first_row + row][lane] = ids[row];
    }
  }

  lists[threadIdx.x] = list;
  __syncwarp();
  for (unsigned rest = crowded; rest != 0; rest &= rest - 1) {
    const unsigned row = __ffs(static_cast<int>(rest)) - 1;
    fill_together(search, rank - lane + row, lists[first_row + row]);
  }
}

}  // namespace riada
