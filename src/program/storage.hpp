#pragma once

#include "program/executor.hpp"

// What the native executors do to one particle, apart from the passes.
namespace riada {

/// The records of some particles, in host or device memory.
using Columns = std::array<Record*, most_records>;

/// The executor's own counters, in the memory of the particles.
struct Tally {
  std::uint32_t count = 0;
  std::uint32_t first_new = 0;  ///< Where the last append began.
  std::uint32_t first_new_id = 0;
  std::uint32_t next_id = 0;
  std::uint32_t strays = 0;      ///< 1 once any particle has been one: see Space::is_stray.
  std::uint32_t overflowed = 0;  ///< 1 once an append has found too little room.

  RIADA_SHARED void append(float* globals, int word, std::uint32_t capacity) {
    const auto wanted = static_cast<std::uint32_t>(globals[word]);
    const std::uint32_t added = std::min(wanted, capacity - count);
    if (added < wanted) overflowed = 1;
    first_new = count;
    first_new_id = next_id;
    count += added;
    next_id += added;
    globals[room_word] = static_cast<float>(capacity - count);
  }
};

constexpr const char* overflow_message = "a Program appended more particles than it had room for";

/// Clears particle i and gives it an id, if the last append added it.
struct Newcomer {
  Columns columns;
  int records;
  const Tally* tally;

  RIADA_SHARED void operator()(std::uint32_t i) const {
    if (i < tally->first_new) return;
    for (int r = 0; r < records; ++r) columns[r][i] = Record{};
    columns[high_record][i].words[last_word] = tally->first_new_id + (i - tally->first_new);
  }
};

/// The two ends of a sort. The first moves a particle and sets its kept records aside, and the
/// second puts them back in their sorted place.
struct Reorder {
  Columns columns;
  Columns aside;
  unsigned kept;
  Space space;
  Grid grid;
  bool moves;
  std::uint32_t* strays;

  RIADA_SHARED Ticks operator()(std::uint32_t i) const {
    Record low = columns[low_record][i];
    Record high = columns[high_record][i];
    if (moves) space.move(low, high, Record(columns[displacement_record][i]));
    aside[low_record][i] = low;
    aside[high_record][i] = high;
    RIADA_UNROLL
    for (int r = high_record + 1; r < most_records; ++r) {
      if ((kept >> r & 1) != 0) aside[r][i] = columns[r][i];
    }
    if (space.is_stray(low, high) && *strays == 0) *strays = 1;
    return grid.locate(space.ticks(low, high));
  }

  RIADA_SHARED void operator()(std::uint32_t from, std::uint32_t to) const {
    RIADA_UNROLL
    for (int r = 0; r < most_records; ++r) {
      if ((kept >> r & 1) != 0) columns[r][to] = aside[r][from];
    }
  }
};

/// One particle's records, of which only those in use are filled in.
using Row = std::array<Record, most_records>;

/// The fields of one particle as plain numbers.
template <class Fields>
RIADA_SHARED Fields unpack(const Row& row, const Space& space, std::uint32_t serial = 0) {
  Fields fields;
  fields.for_each_number([&](FieldInfo::Kind kind, int record, int word, auto& number) {
    number = kind == FieldInfo::Kind::position
                 ? space.position(row[low_record], row[high_record], word)
             : kind == FieldInfo::Kind::serial ? static_cast<float>(serial)
                                               : row[record].number(word);
  });
  return fields;
}

/// What a pass runs on.
struct PassData {
  enum class Lists { reuse, build, none };

  Columns own;  ///< The particles, or the gauges.
  Columns particles;
  const Tally* tally;  ///< Of `own`.
  bool only_new;
  Lists lists;
  Space space;
  IndexView index;
  float* globals;
  const float* barriers;
  int barrier_numbers;

  template <class R, int D>
  [[nodiscard]] RIADA_SHARED int barrier_count() const {
    return barrier_numbers / static_cast<int>(sizeof(Barrier<R, D>) / sizeof(R));
  }

  /// Whether particle j can be a neighbour of `own` i, for when there are strays.
  [[nodiscard]] RIADA_SHARED bool within_a_lap(std::uint32_t i, std::uint32_t j) const {
    return space.within_a_lap(own[low_record][i], own[high_record][i], particles[low_record][j],
                              particles[high_record][j]);
  }

  [[nodiscard]] RIADA_SHARED Ticks ticks(std::uint32_t i) const {
    return index.grid.locate(space.ticks(own[low_record][i], own[high_record][i]));
  }
};

inline PassData::Lists lists_of(const Program::Step& step) {
  if (step.kind == Program::Step::Kind::sample) return PassData::Lists::none;
  return step.finds_neighbors ? PassData::Lists::build : PassData::Lists::reuse;
}

/// A back end's entry for each pass by name, in 2D and in 3D.
template <class Kernel>
using KernelTable = std::map<std::string_view, std::array<Kernel, 2>>;

/// The memory of one particle's records, with the copies that a sort makes.
inline std::size_t record_bytes(const FieldTable& fields) {
  return (fields.records() + std::popcount(fields.kept())) * sizeof(Record);
}

}  // namespace riada
