#include "neighbors/cpu_index.hpp"

#include <tbb/parallel_scan.h>

#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neighbors/cpu_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<std::int32_t, code_padding>;

/// The sum of the squares of each lane's four signed bytes.
HWY_INLINE hn::Vec<Words> square_bytes(hn::Vec<Words> bytes) {
#if HWY_TARGET == HWY_SCALAR
  int sum = 0;
  for (const int byte : std::bit_cast<std::array<std::int8_t, 4>>(bytes.raw)) sum += byte * byte;
  return hn::Set(Words(), sum);
#else
  const auto halves = hn::BitCast(hn::Repartition<std::int16_t, Words>(), bytes);
  const auto even = hn::ShiftRight<8>(hn::ShiftLeft<8>(halves));
  const auto odd = hn::ShiftRight<8>(halves);
  auto rest = hn::Zero(Words());
  auto sum = hn::ReorderWidenMulAccumulate(Words(), even, even, hn::Zero(Words()), rest);
  sum = hn::ReorderWidenMulAccumulate(Words(), odd, odd, sum, rest);
  return hn::RearrangeToOddPlusEven(sum, rest);
#endif
}

HWY_FLATTEN void append(const IndexView& index, const Ticks& ticks, Candidates& found) {
  const Words words;
  const auto* codes = reinterpret_cast<const std::int32_t*>(index.codes);
  index.grid.for_each_run(
      ticks, [&](std::uint32_t first, std::uint32_t last, Sieve sieve) HWY_ATTR {
        const auto begin = static_cast<std::int32_t>(index.starts[first]);
        const auto end = static_cast<std::int32_t>(index.starts[last]);
        found.make_room(end - begin + code_padding);
        auto* const list = reinterpret_cast<std::int32_t*>(found.points.data());
        const auto center = hn::Set(words, static_cast<std::int32_t>(sieve.center));
        const auto limit = hn::Set(words, sieve.limit);
        const auto stop = hn::Set(words, end);
        const auto stride = static_cast<std::int32_t>(hn::Lanes(words));
        auto points = hn::Add(hn::Iota(words, 0), hn::Set(words, begin));
        std::size_t size = found.size;
        for (std::int32_t k = begin; k < end; k += stride) {
          const auto distance = square_bytes(hn::Sub(hn::LoadU(words, codes + k), center));
          const auto near = hn::And(hn::Lt(distance, limit), hn::Lt(points, stop));
          size += hn::CompressStore(points, near, words, list + size);
          points = hn::Add(points, hn::Set(words, stride));
        }
        found.size = size;
      });
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riada {

HWY_EXPORT(append);

void append_candidates(const IndexView& index, const Ticks& ticks, Candidates& found) {
  HWY_DYNAMIC_DISPATCH(append)(index, ticks, found);
}

void CpuIndex::sum_counts() {
  const auto scan = [&](const auto& range, std::uint32_t sum, bool final) {
    const std::uint32_t* const first = counts_.data() + range.begin();
    const std::uint32_t* const last = counts_.data() + range.end();
    if (!final) return std::accumulate(first, last, sum);
    std::exclusive_scan(first, last, starts_.data() + range.begin(), sum);
    return starts_[range.end() - 1] + last[-1];
  };
  tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, counts_.size(), 16384), 0U, scan,
                     std::plus());
}

}  // namespace riada
#endif
