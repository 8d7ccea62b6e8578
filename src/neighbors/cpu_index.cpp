#include "neighbors/cpu_index.hpp"

#include <tbb/parallel_scan.h>

#include <bit>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neighbors/cpu_index.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "neighbors/packing-inl.hpp"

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

HWY_INLINE std::int32_t* signed_words(std::vector<std::uint32_t>& words) {
  return reinterpret_cast<std::int32_t*>(words.data());
}

/// Lays the runs around a patch end to end, with codes as seen from the patch's own cell.
HWY_INLINE void gather_runs(const IndexView& index, Surroundings& around) {
  const Words words;
  const auto* codes = reinterpret_cast<const std::int32_t*>(index.codes);
  around.size = 0;
  index.grid.for_each_patch_run(
      around.patch, [&](std::uint32_t first, std::uint32_t last, Sieve sieve) HWY_ATTR {
        const std::uint32_t begin = index.starts[first];
        const std::uint32_t count = index.starts[last] - begin;
        around.make_room(count + code_padding);
        around.codes.resize(around.points.size());
        const auto shift =
            hn::Set(words, static_cast<std::int32_t>(sieve.center - Grid::code_of(around.patch)));
        const auto points = hn::Iota(words, 0);
        for (std::uint32_t k = 0; k < count; k += hn::Lanes(words)) {
          hn::StoreU(hn::Sub(hn::LoadU(words, codes + begin + k), shift), words,
                     signed_words(around.codes) + around.size + k);
          hn::StoreU(hn::Add(points, hn::Set(words, static_cast<std::int32_t>(begin + k))), words,
                     signed_words(around.points) + around.size + k);
        }
        around.size += count;
      });
}

HWY_FLATTEN void append(const IndexView& index, const Ticks& ticks, Surroundings& around,
                        Candidates& found) {
  const Ticks patch = Grid::patch_of(ticks);
  if (patch != around.patch) {
    around.patch = patch;
    gather_runs(index, around);
  }
  found.make_room(around.size + code_padding);
  const Words words;
  const auto center = hn::Set(words, static_cast<std::int32_t>(Grid::code_of(ticks)));
  const auto limit = hn::Set(words, Sieve::widest_limit);
  const std::int32_t* const codes = signed_words(around.codes);
  const std::int32_t* const points = signed_words(around.points);
  std::int32_t* end = signed_words(found.points) + found.size;
  const auto sift = [&](std::size_t k, bool trim) HWY_ATTR {
    auto near = hn::Lt(square_bytes(hn::Sub(hn::LoadU(words, codes + k), center)), limit);
    if (trim) near = hn::And(near, hn::FirstN(words, around.size - k));
    hn::StoreU(pack_front(words, hn::LoadU(words, points + k), near), words,
               end);  // AMD's CompressStore is slow.
    end += hn::CountTrue(words, near);
  };
  const std::size_t whole = around.size - around.size % hn::Lanes(words);
  for (std::size_t k = 0; k < whole; k += hn::Lanes(words)) sift(k, false);
  if (whole < around.size) sift(whole, true);
  found.size = end - signed_words(found.points);
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riada {

HWY_EXPORT(append);

void append_candidates(const IndexView& index, const Ticks& ticks, Surroundings& around,
                       Candidates& found) {
  HWY_DYNAMIC_DISPATCH(append)(index, ticks, around, found);
}

template <class Sum>
void sum_counts(const std::uint32_t* counts, Sum* sums, std::size_t size) {
  const auto scan = [&](const auto& range, Sum sum, bool final) -> Sum {
    const std::uint32_t* const first = counts + range.begin();
    const std::uint32_t* const last = counts + range.end();
    if (!final) return std::accumulate(first, last, sum);
    std::exclusive_scan(first, last, sums + range.begin(), sum);
    return sums[range.end() - 1] + last[-1];
  };
  tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, size, 16384), Sum{0}, scan, std::plus());
}

template void sum_counts(const std::uint32_t*, std::uint32_t*, std::size_t);
template void sum_counts(const std::uint32_t*, std::int64_t*, std::size_t);

}  // namespace riada
#endif
