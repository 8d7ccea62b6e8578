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
    if (HWY_UNLIKELY(rows_.empty())) spread_rows();
    return *reinterpret_cast<const Row*>(rows_.data() + static_cast<int>(hn::GetLane(word.raw)));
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
  HWY_NOINLINE void spread_rows() const {
    rows_.resize(plain_.row_words);
    for (std::size_t k = 0; k < rows_.size(); ++k) rows_[k] = plain_.rows[k];
  }

  static hn::Vec<Integers> whole(const Pack& number) {
    return hn::ConvertTo(Integers(), number.raw);
  }

  ScalarStage<float> plain_;
  mutable std::vector<Pack> rows_;
  mutable std::array<Sum, solver_slots>
      held_{};  ///< All particles add to these, so threads would clash.
};

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
