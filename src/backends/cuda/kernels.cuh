#pragma once

#include "backends/cuda/executor.hpp"
#include "neighbors/cuda_index.cuh"

// One thread is one particle.
namespace riada {

/// Each particle's neighbours as batches, closed by an empty one. Slot k of a warp's 32 particles
/// is one stretch of memory.
struct BatchLists {
  static constexpr int warp = 32;
  static constexpr std::uint32_t too_long = ~0U;  ///< In `last` of the first slot.

  Batch* batches;
  int slots;

  __device__ Batch* of(std::uint32_t i) const {
    return batches + (std::size_t{i / warp} * slots * warp + i % warp);
  }
};

template <unsigned Records>
__device__ __forceinline__ Row load_row(const Columns& columns, std::uint32_t i) {
  Row row;
#pragma unroll
  for (int r = 0; r < most_records; ++r) {
    if ((Records >> r & 1) == 0) continue;
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(columns[r]) + i);
    row[r].words = {words.x, words.y, words.z, words.w};
  }
  return row;
}

/// Whole records are written, which is faster than some of their words.
template <class Result>
__device__ __forceinline__ void store_row(Result result, const PassData& data, std::uint32_t i) {
  Row row = load_row<Result::records>(data.own, i);
  result.for_each_number([&](FieldInfo::Kind kind, int record, int word, float number) {
    if (kind != FieldInfo::Kind::maximum) return row[record].set_number(word, number);
    auto* const greatest = reinterpret_cast<unsigned*>(data.globals + word);
    if (__float_as_uint(number) > __ldcg(greatest)) atomicMax(greatest, __float_as_uint(number));
  });
#pragma unroll
  for (int r = 0; r < most_records; ++r) {
    if ((Result::records >> r & 1) != 0) data.own[r][i] = row[r];
  }
}

template <class Visit>
__device__ __forceinline__ void search(const PassData& data, std::uint32_t i, const Visit& visit) {
  const bool strays = data.tally->strays != 0;
  for_each_batch(data.index, data.ticks(i), [&](Batch batch) {
    if (strays) {
      for (Batch rest = batch; rest.mask != 0;) {
        const std::uint32_t j = rest.take();
        if (!data.within_a_lap(i, j)) batch.mask ^= 1U << (batch.last - j);
      }
      if (batch.mask == 0) return;
    }
    visit(batch);
  });
}

/// Calls `visit(j)` for each neighbour. All of a particle's batches are one loop, so a warp takes
/// as long as its longest list, and not the sum of its longest batches.
template <class Visit>
__device__ __forceinline__ void for_each_neighbor(const PassData& data, const BatchLists& lists,
                                                  Batch* slot, std::uint32_t i,
                                                  const Visit& visit) {
  constexpr int warp = BatchLists::warp;
  if (data.lists == PassData::Lists::build) {
    int count = 0;
    search(data, i, [&](Batch batch) {
      if (count < lists.slots) slot[count * warp] = batch;
      ++count;
    });
    if (count < lists.slots)
      slot[count * warp] = {0, 0};
    else
      slot[0] = {BatchLists::too_long, 0};
  }

  Batch batch = data.lists == PassData::Lists::none ? Batch{BatchLists::too_long, 0} : *slot;
  if (batch.last == BatchLists::too_long) {
    return search(data, i, [&](Batch found) {
      while (found.mask != 0) visit(found.take());
    });
  }
  while (batch.mask != 0) {
    const std::uint32_t j = batch.take();
    if (batch.mask == 0) batch = *(slot += warp);
    visit(j);
  }
}

constexpr unsigned pass_threads = 128;
constexpr unsigned resident_blocks = 9;  // Caps the registers, of which only the walls want more.

template <class Pass, int D>
__global__ void __launch_bounds__(pass_threads, resident_blocks)
    pass_kernel(const __grid_constant__ PassData data, const BatchLists lists,
                const void* __restrict__ words) {
  const auto* globals =
      static_cast<const typename Pass::Globals*>(__builtin_assume_aligned(words, 16));
  const std::uint32_t serial = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t k = data.first() + serial;
  if (k >= data.end()) return;
  const std::uint32_t i = data.portion.particle(k);
  const Row own = load_row<Pass::Self::records | 1U << low_record>(data.own, i);
  const auto self = unpack<typename Pass::Self>(own, data.space, serial);
  Pass pass{};
  if constexpr (PairPass<Pass>) {
    const typename Pass::Globals constants = *globals;
    for_each_neighbor(data, lists, lists.of(k), i, [&](std::uint32_t j) {
      const Row other = load_row<Pass::Other::records | 1U << low_record>(data.particles, j);
      const auto separation = Vec<float, D>::of([&](int axis) {
        return data.space.separation(own[low_record], other[low_record], axis);
      });
      pass.pair(constants, self, unpack<typename Pass::Other>(other, data.space), separation);
    });
  }
  store_row(pass.finish(*globals, self, data.stage), data, i);
}

template <class Pass>
__global__ void scalar_kernel(const PassData data, BatchLists, typename Pass::Globals* globals) {
  update_globals<Pass>(*globals, data.stage);
}

template <class Pass>
__global__ void item_kernel(const PassData data, BatchLists,
                            const typename Pass::Globals* __restrict__ globals) {
  const std::uint32_t item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < data.items) Pass::each(*globals, static_cast<float>(item), data.stage);
}

template <template <class, int> class Pass, int D>
CudaKernel kernel_of() {
  if constexpr (ScalarPass<Pass<float, D>>)
    return reinterpret_cast<CudaKernel>(scalar_kernel<Pass<float, D>>);
  else if constexpr (ItemPass<Pass<float, D>>)
    return reinterpret_cast<CudaKernel>(item_kernel<Pass<float, D>>);
  else
    return reinterpret_cast<CudaKernel>(pass_kernel<Pass<float, D>, D>);
}

template <template <class, int> class... Pass>
KernelTable<CudaKernel> kernels_of(PassList<Pass...>) {
  return {{Pass<float, 3>::name, {kernel_of<Pass, 2>(), kernel_of<Pass, 3>()}}...};
}

}  // namespace riada
