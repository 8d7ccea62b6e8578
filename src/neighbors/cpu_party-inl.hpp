// Included once for each instruction set: see hwy/foreach_target.h.
#if defined(RIADA_PARTY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIADA_PARTY_INL
#undef RIADA_PARTY_INL
#else
#define RIADA_PARTY_INL
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include <span>

#include "neighbors/packing-inl.hpp"
#include "neighbors/search.hpp"

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Askers in one cell. Their candidates are laid end to end once, as floats, and each member then
/// tests a vector of them at a time.
class Party {
 public:
  using Floats = hn::CappedTag<float, spot_padding>;
  using Words = hn::RebindToSigned<Floats>;
  static constexpr std::size_t lanes = hn::MaxLanes(Floats());

  explicit Party(const Search& search) : search_(search), chart_(search.index.chart) {
    for (int a = 0; a < 3; ++a) {
      // In a short period the nearest image differs between members. With units so coarse, cells
      // far apart can have the same ticks.
      const bool short_period = chart_.axes[a].period > 0 && chart_.grid.axes[a].cells < 5;
      if (short_period || chart_.axes[a].radii_per_unit > 1e-3f) most_members_ = 1;
    }
  }

  /// Forms the party that starts at the rank `begin`, and returns its end.
  HWY_INLINE std::size_t form(std::size_t begin, std::size_t limit) {
    const Spot leader = search_.askers[begin];
    const std::int32_t cloud = search_.queries.cloud_of(leader.id);
    Ticks patch = chart_.ticks_of(leader);
    std::uint32_t left = patch[0];
    std::uint32_t right = patch[0];
    std::array<std::int32_t, 3> low{}, high{};  // In units from the leader.
    std::size_t end = begin + 1;
    for (limit = std::min(limit, begin + most_members_); end < limit; ++end) {
      const Spot& next = search_.askers[end];
      const Ticks ticks = chart_.ticks_of(next);
      const std::uint32_t differ =
          (ticks[0] ^ patch[0]) | (ticks[1] ^ patch[1]) | (ticks[2] ^ patch[2]);
      if (differ >> cell_shift != 0 || search_.queries.cloud_of(next.id) != cloud) break;
      left = std::min(left, ticks[0]);
      right = std::max(right, ticks[0]);
      for (int a = 0; a < 3; ++a) {
        low[a] = std::min(low[a], static_cast<std::int32_t>(next.at[a] - leader.at[a]));
        high[a] = std::max(high[a], static_cast<std::int32_t>(next.at[a] - leader.at[a]));
      }
    }
    float spread = 0;
    for (int a = 0; a < 3; ++a) {
      const std::int32_t half = high[a] - low[a] - (high[a] - low[a]) / 2;
      const float radii = static_cast<float>(half) * chart_.axes[a].radii_per_unit;
      center_.at[a] = leader.at[a] + low[a] + half;
      spread += radii * radii;
    }
    spread = std::sqrt(spread);
    doubt_ = chart_.doubt + 1e-6f * (1 + 2 * spread) * (1 + 2 * spread);  // Rounding in `sift`.

    const int half_width = static_cast<int>((right >> bin_shift) - (left >> bin_shift) + 1)
                           << (bin_shift - 1);
    patch[0] = (left >> bin_shift << bin_shift) + half_width;
    gather(runs_around(cloud, patch, half_width - 1));
    prune(std::sqrt(chart_.edge + doubt_) + spread);
    return end;
  }

  /// No member has more neighbours, and `list` writes no more entries.
  [[nodiscard]] std::size_t most_entries() const { return size_ + lanes; }

  /// Writes a member's neighbours from `entry` on, and returns their end.
  HWY_INLINE std::int32_t* list(const Spot& member, std::int32_t* entry) const {
    auto closest_call = hn::Set(Floats(), INFINITY);
    std::int32_t* const end =
        sift(member, entry, [&](hn::Vec<Floats> excess, std::size_t) HWY_ATTR {
          closest_call = hn::Min(closest_call, hn::Abs(excess));
          return excess;
        });
    const bool sure = hn::AllTrue(Floats(), hn::Gt(closest_call, hn::Set(Floats(), doubt_)));
    return HWY_LIKELY(sure) ? end : list_with_care(member, entry);
  }

 private:
  /// The square of the distance from a member m to a candidate c is c² - 2 m c + m².
  /// `review(excess, first_candidate)` has the last word on the quick test.
  template <class Review>
  HWY_INLINE std::int32_t* sift(const Spot& member, std::int32_t* entry,
                                const Review& review) const {
    const std::array m{chart_.offset(center_, member, 0), chart_.offset(center_, member, 1),
                       chart_.offset(center_, member, 2)};
    const auto own = hn::Set(Floats(), m[0] * m[0] + m[1] * m[1] + m[2] * m[2] - chart_.edge);
    const auto x = hn::Set(Floats(), -2 * m[0]);
    const auto y = hn::Set(Floats(), -2 * m[1]);
    const auto z = hn::Set(Floats(), -2 * m[2]);
    const auto self =
        hn::Set(Words(), search_.among_themselves() ? static_cast<std::int32_t>(member.id) : -1);
    const float* const places = places_.get();
    const std::int32_t* const candidates = ids_.get();
    for (std::size_t k = 0, size = size_, stride = capacity_; k < size; k += lanes) {
      const auto at = [&](int a) HWY_ATTR { return hn::Load(Floats(), places + a * stride + k); };
      const auto excess =
          hn::Add(hn::MulAdd(x, at(0), hn::MulAdd(y, at(1), own)), hn::MulAdd(z, at(2), at(3)));
      const auto ids = hn::Load(Words(), candidates + k);
      const auto near = hn::Lt(review(excess, k), hn::Zero(Floats()));
      const auto kept = hn::And(hn::RebindMask(Words(), near), hn::Ne(ids, self));
      hn::StoreU(pack_front(Words(), ids, kept), Words(), entry);  // AMD's CompressStore is slow.
      entry += hn::CountTrue(Words(), kept);
    }
    return entry;
  }

  /// Gives the candidates in doubt the exact test.
  HWY_NOINLINE std::int32_t* list_with_care(const Spot& member, std::int32_t* entry) const {
    return sift(member, entry, [&](hn::Vec<Floats> excess, std::size_t first) HWY_ATTR {
      auto doubtful = hn::Le(hn::Abs(excess), hn::Set(Floats(), doubt_));
      while (!hn::AllFalse(Floats(), doubtful)) {
        const auto lane = static_cast<std::size_t>(hn::FindFirstTrue(Floats(), doubtful));
        const auto one = hn::And(doubtful, hn::FirstN(Floats(), lane + 1));
        const bool near = search_.reaches(member.id, ids_[first + lane]);
        excess = hn::IfThenElse(one, hn::Set(Floats(), near ? -1.0f : 1.0f), excess);
        doubtful = hn::AndNot(one, doubtful);
      }
      return excess;
    });
  }

  struct Runs {
    /// Each of 9 rows is cut at most by a period and by two edges of blocks.
    std::array<std::array<std::uint32_t, 2>, 9 * 4 + 1> ranks;
    std::size_t count = 0;
    std::size_t points = 0;
  };

  [[nodiscard]] HWY_INLINE Runs runs_around(std::uint32_t cloud, const Ticks& patch,
                                            int spread) const {
    Runs runs;
    if (cloud >= chart_.clouds) return runs;
    const std::uint32_t* const starts = search_.index.starts + chart_.first_bin_of(cloud);
    const auto note = [&](std::uint32_t first, std::uint32_t end, Sieve) HWY_ATTR {
      runs.ranks[runs.count] = {starts[first], starts[end]};
      runs.points += starts[end] - starts[first];
      runs.count += starts[first] < starts[end] ? 1 : 0;
    };
    chart_.grid.for_each_patch_run(patch, note, spread);
    return runs;
  }

  HWY_INLINE void gather(const Runs& runs) {
    if (runs.points + lanes > capacity_) grow(2 * runs.points + lanes);
    const std::size_t stride = capacity_;
    float* const places = places_.get();
    std::int32_t* const ids = ids_.get();
    const auto* const spots = reinterpret_cast<const std::int32_t*>(search_.index.spots);
    const Spot center = center_;
    const std::array units{chart_.axes[0].radii_per_unit, chart_.axes[1].radii_per_unit,
                           chart_.axes[2].radii_per_unit};
    const auto put = [&](hn::Vec<Words> words, int a, std::size_t k) HWY_ATTR {
      const auto apart = hn::Sub(words, hn::Set(Words(), static_cast<std::int32_t>(center.at[a])));
      hn::StoreU(hn::Mul(hn::ConvertTo(Floats(), apart), hn::Set(Floats(), units[a])), Floats(),
                 places + a * stride + k);
    };
    std::size_t size = 0;
    for (const auto [begin, end] : std::span(runs.ranks.data(), runs.count)) {
      for (std::size_t rank = begin, k = size; rank < end; rank += lanes, k += lanes) {
        hn::Vec<Words> x, y, z, id;
        hn::LoadInterleaved4(Words(), spots + 4 * rank, x, y, z, id);
        put(x, 0, k), put(y, 1, k), put(z, 2, k);
        hn::StoreU(id, Words(), ids + k);
      }
      size += end - begin;
    }
    close(size);
  }

  /// Keeps the candidates within `reach` radii of the centre, and adds their squares.
  HWY_INLINE void prune(float reach) {
    const std::size_t stride = capacity_;
    float* const places = places_.get();
    std::int32_t* const ids = ids_.get();
    std::size_t size = 0;
    for (std::size_t k = 0, end = size_; k < end; k += lanes) {
      const auto at = [&](int a) HWY_ATTR { return hn::Load(Floats(), places + a * stride + k); };
      const auto x = at(0), y = at(1), z = at(2);
      const auto square = hn::MulAdd(x, x, hn::MulAdd(y, y, hn::Mul(z, z)));
      const auto kept = hn::RebindMask(Words(), hn::Le(square, hn::Set(Floats(), reach * reach)));
      const auto order = pack_front(Words(), hn::Iota(Words(), 0), kept);
      const auto put = [&](auto tag, auto values, auto* to) HWY_ATTR {
        hn::StoreU(hn::TableLookupLanes(values, hn::IndicesFromVec(tag, order)), tag, to + size);
      };
      put(Words(), hn::Load(Words(), ids + k), ids);
      put(Floats(), x, places);
      put(Floats(), y, places + stride);
      put(Floats(), z, places + 2 * stride);
      put(Floats(), square, places + 3 * stride);
      size += hn::CountTrue(Words(), kept);
    }
    close(size);
  }

  /// What follows the last candidate is far away.
  HWY_INLINE void close(std::size_t size) {
    hn::StoreU(hn::Set(Floats(), 1e12f), Floats(), &places_[size]);
    hn::StoreU(hn::Set(Floats(), 1e24f), Floats(), &places_[3 * capacity_ + size]);
    size_ = size;
  }

  HWY_NOINLINE void grow(std::size_t candidates) {
    capacity_ = (candidates / lanes + 1) * lanes;
    places_ = hwy::AllocateAligned<float>(4 * capacity_);
    ids_ = hwy::AllocateAligned<std::int32_t>(capacity_);
    if (!places_ || !ids_) throw std::bad_alloc();
    std::fill_n(places_.get(), 4 * capacity_, 0.0f);
    std::fill_n(ids_.get(), capacity_, 0);
  }

  const Search& search_;
  const Chart chart_;
  std::size_t most_members_ = 32;
  Spot center_{};
  float doubt_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  /// In radii from the centre: all x, all y, all z, then all squares.
  hwy::AlignedFreeUniquePtr<float[]> places_;
  hwy::AlignedFreeUniquePtr<std::int32_t[]> ids_;
};

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
