// Included once for each instruction set: see hwy/foreach_target.h.
#if defined(RIADA_PACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIADA_PACK_INL
#undef RIADA_PACK_INL
#else
#define RIADA_PACK_INL
#endif

#include <hwy/highway.h>

#include "program/space.hpp"

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
constexpr std::uint32_t lanes = hn::MaxLanes(Floats());

/// The physics is compiled for no instruction set in particular, and gains one by being inlined. A
/// copy constructor of its own makes a type travel in memory, so a call is right even where it is
/// not.
template <class Raw>
struct alignas(sizeof(Raw)) Register {
  Raw raw;

  explicit Register(Raw value) : raw(value) {}
  Register(const Register& other) : raw(other.raw) {}  // NOLINT(modernize-use-equals-default)
  Register& operator=(const Register& other) {
    raw = other.raw;
    return *this;
  }
};

using Condition = Register<hn::Mask<Floats>>;

/// The physics' number type on the CPU: one float for each of `lanes` particles.
struct Pack : Register<hn::Vec<Floats>> {
  explicit Pack(hn::Vec<Floats> value) : Register(value) {}
  Pack(float value) : Register(hn::Set(Floats(), value)) {}
  Pack() : Pack(0.0f) {}
};

inline Pack operator+(const Pack& a, const Pack& b) { return Pack(hn::Add(a.raw, b.raw)); }
inline Pack operator-(const Pack& a, const Pack& b) { return Pack(hn::Sub(a.raw, b.raw)); }
inline Pack operator*(const Pack& a, const Pack& b) { return Pack(hn::Mul(a.raw, b.raw)); }
inline Pack operator/(const Pack& a, const Pack& b) { return Pack(hn::Div(a.raw, b.raw)); }
inline void operator+=(Pack& a, const Pack& b) { a = a + b; }
inline Condition operator<(const Pack& a, const Pack& b) { return Condition(hn::Lt(a.raw, b.raw)); }
inline Condition operator>(const Pack& a, const Pack& b) { return b < a; }
inline Pack min(const Pack& a, const Pack& b) { return Pack(hn::Min(a.raw, b.raw)); }
inline Pack max(const Pack& a, const Pack& b) { return Pack(hn::Max(a.raw, b.raw)); }
inline Pack abs(const Pack& a) { return Pack(hn::Abs(a.raw)); }
inline Pack floor(const Pack& a) { return Pack(hn::Floor(a.raw)); }
inline Pack sqrt(const Pack& a) { return Pack(hn::Sqrt(a.raw)); }
inline Pack inverse_sqrt(const Pack& a) { return 1.0f / sqrt(a); }
template <class State, class Work>
void only_where(const Condition& condition, State& /*state*/, const Work& work) {
  if (!hn::AllFalse(Floats(), condition.raw)) work();
}
template <class State, class Work>
void repeat(const Pack& count, State& /*state*/, const Work& work) {
  for (Pack k; !hn::AllFalse(Floats(), (k < count).raw); k += 1.0f) work(k);
}
inline Pack select(const Condition& condition, const Pack& if_true, const Pack& if_false) {
  return Pack(hn::IfThenElse(condition.raw, if_true.raw, if_false.raw));
}

/// A pack whose bits are signed words, as numbers; and the same for the difference of two.
inline Pack from_words(const Pack& a, const Pack& minus = Pack()) {
  const auto difference =
      hn::Sub(hn::BitCast(Integers(), a.raw), hn::BitCast(Integers(), minus.raw));
  return Pack(hn::ConvertTo(Floats(), difference));
}

/// One record in each 16 bytes of a vector: those of lanes `First`, `First` + 4 and so on.
template <int First, class Tag, class Index>
HWY_INLINE hn::Vec<Tag> load_records(Tag tag, const Record* column, const Index& index) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::Load(tag, reinterpret_cast<const float*>(column + index(First)));
  } else {
    const hn::Half<Tag> half;
    return Combine(tag, load_records<First + hn::MaxLanes(half)>(half, column, index),
                   load_records<First>(half, column, index));
  }
}

/// The four words of record `index(lane)` in each lane. Whole records are loaded and transposed,
/// which is several times faster than four gathers.
template <class Index>
HWY_INLINE std::array<Pack, 4> gather(const Record* column, const Index& index) {
#if HWY_TARGET == HWY_SCALAR
  const Record& record = column[index(0)];
  return {record.number(0), record.number(1), record.number(2), record.number(3)};
#else
  const Floats tag;
  const auto a = load_records<0>(tag, column, index);
  const auto b = load_records<1>(tag, column, index);
  const auto c = load_records<2>(tag, column, index);
  const auto d = load_records<3>(tag, column, index);
  const auto front_ac = hn::InterleaveLower(tag, a, c);
  const auto front_bd = hn::InterleaveLower(tag, b, d);
  const auto back_ac = hn::InterleaveUpper(tag, a, c);
  const auto back_bd = hn::InterleaveUpper(tag, b, d);
  return {Pack(hn::InterleaveLower(tag, front_ac, front_bd)),
          Pack(hn::InterleaveUpper(tag, front_ac, front_bd)),
          Pack(hn::InterleaveLower(tag, back_ac, back_bd)),
          Pack(hn::InterleaveUpper(tag, back_ac, back_bd))};
#endif
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
