#pragma once

#include "physics/vec.hpp"

// The stage is all that a pass sees beside the particles and the globals. Each executor has a type
// for it, with three kinds of memory. Places in them are numbers of type R.
//
// Rows are structs that describe the solids, the zones and the emitters. All particles must ask
// for the same place. Only scalar and item passes write them.
//     read<Row>(word)    write(word, row)
//
// Look-ups never change: meshes, tables over time, and lists of points. A record is four numbers.
//     look(record, word)    look_record(record)
//
// Sums are kept in fixed point, in steps of 2^-32, so the order of additions leaves no trace.
//     add(slot, value)    total(slot)    clear(slot)
namespace riada {

/// A stage on which nothing moves, slides or is measured, and which has no zones. Most scenes are
/// so, and passes that know it need far fewer registers.
template <class Stage>
struct Plain {
  const Stage& stage;

  template <class Row>
  [[nodiscard]] RIADA_SHARED decltype(auto) read(const auto& word) const {
    return stage.template read<Row>(word);
  }
  [[nodiscard]] RIADA_SHARED auto look(const auto& record, const auto& word) const {
    return stage.look(record, word);
  }
  [[nodiscard]] RIADA_SHARED auto look_record(const auto& record) const {
    return stage.look_record(record);
  }
};

template <class Stage>
constexpr bool is_plain = false;
template <class Stage>
constexpr bool is_plain<Plain<Stage>> = true;

/// From one row to the next. Rows begin at multiples of 4 words, which a GPU loads at once.
template <class Row, class R>
constexpr std::size_t row_stride = (sizeof(Row) / sizeof(R) + 3) / 4 * 4;  // NOLINT(bugprone-*)

/// Where the rows of one kind lie.
template <class R>
struct Shelf {
  R first;
  R count;

  template <class Row>
  [[nodiscard]] RIADA_SHARED R place(const R& k) const {
    return first + static_cast<float>(row_stride<Row, R>) * k;
  }
};

/// The first row.
template <class R>
struct Directory {
  Shelf<R> barriers;
  Shelf<R> zones;
  Shelf<R> builds;
  Shelf<R> movers;
  Shelf<R> nozzles;
  Shelf<R> materials;
  Shelf<R> flocks;
  R gravity;         ///< The place of its Signal.
  R contact_points;  ///< Their first record.
  R measured;        ///< 1 if the load on any solid is wanted.
};

template <class R>
RIADA_SHARED decltype(auto) directory_of(const auto& stage) {
  return stage.template read<Directory<R>>(R(0.0f));
}

template <class Row, class R>
RIADA_SHARED decltype(auto) row_at(const auto& stage, const Shelf<R>& shelf, const R& k) {
  return stage.template read<Row>(shelf.template place<Row>(k));
}

/// The first slots of the sums are the solver's. The solids' follow.
constexpr int solver_slots = 5;

/// Returns what was added, and begins anew.
template <class R>
RIADA_SHARED R take_total(const auto& stage, const R& slot) {
  R total = stage.total(slot);
  stage.clear(slot);
  return total;
}

/// Lets `body(state, row, k)` change the state for each row in turn.
template <class Row, class R, class State, class Body>
RIADA_SHARED State fold(const auto& stage, const Shelf<R>& shelf, State state, const Body& body) {
  repeat(shelf.count, state, [&](const R& k) { body(state, row_at<Row>(stage, shelf, k), k); });
  return state;
}

}  // namespace riada
