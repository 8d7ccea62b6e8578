// Included once for each instruction set: see hwy/foreach_target.h.
#if defined(RIADA_STAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIADA_STAGE_INL
#undef RIADA_STAGE_INL
#else
#define RIADA_STAGE_INL
#endif

#include "backends/cpu/pack-inl.hpp"
#include "program/storage.hpp"

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {

/// The stage as a pass over particles sees it.
class PackStage {
 public:
  Pack live;  ///< 1 in each lane that has a particle of its own.

  explicit PackStage(const ScalarStage<float>& plain) : plain_(plain) {}
  PackStage(const PackStage&) = delete;
  PackStage& operator=(const PackStage&) = delete;
  ~PackStage() {
    for (int slot = 0; slot < solver_slots; ++slot) plain_.add_steps(slot, held_[slot]);
  }

  template <class Row>
  [[nodiscard]] const Row& read(const Pack& word) const {
    constexpr std::size_t size = sizeof(Row) / sizeof(Pack);
    static_assert(size <= UINT8_MAX);
    const auto first = static_cast<std::size_t>(hn::GetLane(word.raw));
    if (HWY_UNLIKELY(spread_[first / 4] < size)) spread(first, size);
    return *reinterpret_cast<const Row*>(rows_ + first);
  }

  [[nodiscard]] Pack look(const Pack& record, const Pack& word) const {
    const auto place = hn::Add(hn::ShiftLeft<2>(whole(record)), whole(word));
    const auto last = hn::Set(Integers(), static_cast<std::int32_t>(4 * plain_.last_lookup + 3));
    return Pack(hn::GatherIndex(Floats(), reinterpret_cast<const float*>(plain_.lookups),
                                hn::Min(hn::Max(place, hn::Zero(Integers())), last)));
  }

  [[nodiscard]] Vec<Pack, 4> look_record(const Pack& record) const {
    std::array<std::int32_t, lanes> places;
    hn::StoreU(whole(record), Integers(), places.data());
    const std::array<Pack, 4> words = gather(
        plain_.lookups, [&](int lane) { return &plain_.lookup(places[lane]) - plain_.lookups; });
    return {{words[0], words[1], words[2], words[3]}};
  }

  void add(const Pack& slot, const Pack& value) const {
    const auto place = static_cast<int>(hn::GetLane(slot.raw));
    const Sum steps =
        ScalarStage<float>::steps_of(hn::GetLane(hn::SumOfLanes(Floats(), (live * value).raw)));
    if (place < solver_slots)
      held_[place] += steps;
    else
      plain_.add_steps(place, steps);
  }

 private:
  /// A chunk meets few of a scene's solids, so only the rows that it reads are put into packs.
  HWY_NOINLINE void spread(std::size_t first, std::size_t size) const {
    for (std::size_t k = first; k < first + size; ++k) rows_[k] = plain_.rows[k];
    spread_[first / 4] = size;
  }

  static Pack* room_for(std::size_t words) {
    thread_local std::vector<Pack> room;
    if (room.size() < words) room.resize(words);
    return room.data();
  }

  static hn::Vec<Integers> whole(const Pack& number) {
    return hn::ConvertTo(Integers(), number.raw);
  }

  ScalarStage<float> plain_;
  Pack* rows_ = room_for(plain_.row_words);
  /// How many words of each row, by its place.
  mutable std::vector<std::uint8_t> spread_ = std::vector<std::uint8_t>(plain_.row_words / 4);
  mutable std::array<Sum, solver_slots>
      held_{};  ///< All particles add to these, so threads would clash.
};

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
