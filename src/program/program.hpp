#pragma once

#include <algorithm>
#include <utility>

#include "program/pass.hpp"

namespace riada {

/// A solver as data: a sequence of steps that any executor can run. A `word` is the place of a
/// number among the globals, and a flag holds when its word is not 0.
class Program {
 public:
  struct Step {
    enum class Kind { pass, items, sample, append, sort, move_and_sort, when, repeat_until };

    Kind kind;
    PassInfo pass;
    int word = 0;  ///< Or a count of items. For a sort, 1 if it may delete particles.
    bool finds_neighbors = false;  ///< The first pair pass after a sort lists them as it goes.
    std::vector<Step> body;

    bool operator==(const Step& other) const {
      return kind == other.kind && pass.name == other.pass.name && word == other.word &&
             finds_neighbors == other.finds_neighbors && body == other.body;
    }
  };

  Program() = default;
  explicit Program(std::vector<Step> steps) : steps_(std::move(steps)) {}

  /// Runs a pass once, or for every particle.
  template <template <class, int> class Pass>
  Program& run() {
    if constexpr (PairPass<Pass<float, 3>>)
      static_assert(!writes_what_neighbors_read<Pass<float, 3>>());
    return add<Pass>(Step::Kind::pass, 0);
  }

  template <template <class, int> class Pass>
  Program& for_each(int items) {
    return items > 0 ? add<Pass>(Step::Kind::items, items) : *this;
  }

  Program& then(const Program& more) {
    for (const Step& step : more.steps_) push(step);
    return *this;
  }

  /// Runs a pair pass for every gauge, with the particles as its neighbours.
  template <template <class, int> class Pass>
  Program& sample() {
    return add<Pass>(Step::Kind::sample, 0);
  }

  /// Adds as many particles as `word` says, at the origin and with new ids, and runs a particle
  /// pass for them alone. Its Displacement takes them to their places in the next move.
  template <template <class, int> class Pass>
  Program& append(int word) {
    return add<Pass>(Step::Kind::append, word);
  }

  /// Builds the index. A pair pass must follow in the same Program.
  Program& sort() { return add_sort(Step::Kind::sort, false); }
  Program& move_and_sort(bool deletes = false) {
    return add_sort(Step::Kind::move_and_sort, deletes);
  }

  Program& when(int flag, const Program& body) {
    steps_.push_back({Step::Kind::when, {}, flag, false, body.steps_});
    return *this;
  }

  /// Runs the body for as long as the flag does not hold, which may be not at all.
  Program& repeat_until(int flag, const Program& body) {
    steps_.push_back({Step::Kind::repeat_until, {}, flag, false, body.steps_});
    return *this;
  }

  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  template <template <class, int> class Pass>
  Program& add(Step::Kind kind, int word) {
    push({kind, describe<Pass<float, 3>>(), word, false, {}});
    return *this;
  }

  void push(Step step) {
    if (step.kind == Step::Kind::pass && step.pass.pairs && std::exchange(sorted_, false))
      step.finds_neighbors = true;
    steps_.push_back(std::move(step));
  }

  Program& add_sort(Step::Kind kind, bool deletes) {
    steps_.push_back({kind, {}, deletes ? 1 : 0, false, {}});
    sorted_ = true;
    return *this;
  }

  std::vector<Step> steps_;
  bool sorted_ = false;
};

/// The stored fields that some Programs use. It decides what is allocated and what a sort carries.
class FieldTable {
 public:
  void add(const std::vector<Program::Step>& steps) {
    for (const Program::Step& step : steps) {
      for (const auto fields : {step.pass.reads, step.pass.neighbor_reads, step.pass.writes}) {
        for (const FieldInfo& field : fields) add(field);
      }
      if (step.kind == Program::Step::Kind::pass) ghost_words_ |= step.pass.kept_neighbor_words;
      add(step.body);
    }
  }

  void add(const FieldInfo& field) {
    if (field.stored()) records_ = std::max(records_, field.record + 1);
    if (field.kind == FieldInfo::Kind::kept) kept_ |= 1U << field.record;
  }

  /// Adds a last record for the high words of the ids, which few runs need.
  void widen_ids() {
    id_record_ = records_++;
    kept_ |= 1U << id_record_;
  }

  /// 0 if there is none.
  [[nodiscard]] int id_record() const { return id_record_; }

  [[nodiscard]] int records() const { return records_; }

  /// A bit for each record that a sort carries.
  [[nodiscard]] unsigned kept() const { return kept_; }

  [[nodiscard]] Words kept_words() const {
    Words words = 0;
    for (int r = 0; r < records_; ++r) words |= (kept_ >> r & 1) != 0 ? words_at(r, 0, 4) : 0;
    return words;
  }

  /// What a copy of a particle needs, to be sorted and to serve as a neighbour after that.
  [[nodiscard]] Words ghost_words() const { return ghost_words_; }

 private:
  int records_ = displacement_record + 1;
  unsigned kept_ = 1U << low_record | 1U << high_record;
  int id_record_ = 0;
  Words ghost_words_ = words_at(low_record, 0, 3) | words_at(high_record, 0, 3);
};

}  // namespace riada
