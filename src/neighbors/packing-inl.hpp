// Included once for each instruction set: see hwy/foreach_target.h.
#if defined(RIADA_PACKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIADA_PACKING_INL
#undef RIADA_PACKING_INL
#else
#define RIADA_PACKING_INL
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Moves the words of the chosen lanes to the front. Below AVX-512, GCC would copy the table of
/// Highway 1.0's own Compress onto the stack in every call.
template <class Words>
HWY_INLINE hn::Vec<Words> pack_front(Words words, hn::Vec<Words> values, hn::Mask<Words> chosen) {
  constexpr std::size_t lanes = hn::MaxLanes(Words());
  if constexpr (lanes > 8) {
    return hn::Compress(values, chosen);
  } else {
    static constexpr auto orders = [] {
      std::array<std::array<std::int32_t, lanes>, 1 << lanes> table{};
      for (std::size_t bits = 0; bits < table.size(); ++bits) {
        for (std::size_t lane = 0, to = 0; lane < lanes; ++lane) {
          if ((bits >> lane & 1) != 0) table[bits][to++] = static_cast<std::int32_t>(lane);
        }
      }
      return table;
    }();
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(words, chosen, bits.data());
    return hn::TableLookupLanes(values, hn::SetTableIndices(words, orders[bits[0]].data()));
  }
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
