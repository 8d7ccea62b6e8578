#include "neighbors/cpu_sort.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "neighbors/cpu_index.hpp"

namespace riada {

void CpuSort::run(const SpotSort& job) {
  const std::size_t count = job.points.count;
  const std::size_t slices = std::clamp<std::size_t>(count / 2048, 1, 256);
  const auto shift = std::bit_width(job.bins() / (2 * slices));
  const std::size_t buckets = ((job.bins() - 1) >> shift) + 1;
  Spot* const spots = spots_.room_for(count);
  std::uint32_t* const bins = bins_.room_for(count);
  std::uint32_t* const cursors = cursors_.room_for(slices * buckets);
  const auto each_point = [&](const auto& body) {
    const auto slice = [=](std::size_t k) {
      for (std::size_t i = count * k / slices, end = count * (k + 1) / slices; i < end; ++i)
        body(i, cursors + k * buckets);
    };
    parallel_each(slices, slice, 1);
  };

  std::fill_n(cursors, slices * buckets, 0);
  each_point([job, shift](std::size_t i, std::uint32_t* tally) {
    const Spot spot = job.spot_of(i);
    const std::uint32_t bin = job.bin_of(spot);
    job.spots[i] = spot;
    job.ids[i] = bin;
    ++tally[std::size_t{bin} >> shift];
  });
  std::uint32_t sum = 0;
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    for (std::size_t k = 0; k < slices; ++k)
      sum += std::exchange(cursors[k * buckets + bucket], sum);
  }
  each_point([=](std::size_t i, std::uint32_t* cursor) {
    const std::uint32_t to = cursor[std::size_t{job.ids[i]} >> shift]++;
    spots[to] = job.spots[i];
    bins[to] = job.ids[i];
  });

  const std::uint32_t* const ends = cursors + (slices - 1) * buckets;
  const auto sort_bucket = [=](std::size_t bucket) {
    const std::uint32_t begin = bucket == 0 ? 0 : ends[bucket - 1];
    const std::uint32_t end = ends[bucket];
    std::uint32_t* const first = job.starts + (bucket << shift);
    std::uint32_t* const last = job.starts + std::min((bucket + 1) << shift, job.bins());
    std::fill(first, last, 0);
    for (std::uint32_t k = begin; k < end; ++k) ++job.starts[bins[k]];
    std::inclusive_scan(first, last, first, std::plus(), begin);
    for (std::uint32_t k = end; k-- > begin;) job.spots[--job.starts[bins[k]]] = spots[k];
  };
  parallel_each(buckets, sort_bucket, 2);
}

}  // namespace riada
