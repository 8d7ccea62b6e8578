#pragma once

#include <atomic>
#include <optional>

#include "program/executor.hpp"

// What the native executors do to one particle, apart from the passes.
namespace riada {

/// The records of some particles, in host or device memory.
using Columns = std::array<Record*, most_records>;

/// Steering a solid brings in passes that read a particle's material. Where there is only one, no
/// record was laid out for it, and any number will do.
inline Columns with_material(Columns columns) {
  if (columns[material_record] == nullptr) columns[material_record] = columns[low_record];
  return columns;
}

constexpr const char* overflow_message = "a Program appended more particles than it had room for";

/// Clears particle i and gives it an id, if the last append added it.
struct Newcomer {
  Columns columns;
  int records;
  int id_record;
  const Tally* tally;
  const std::uint64_t* next_id;

  RIADA_SHARED void operator()(std::uint32_t i) const {
    if (i < tally->first_new) return;
    for (int r = 0; r < records; ++r) columns[r][i] = Record{};
    const std::uint64_t id = *next_id - (tally->count - i);
    columns[high_record][i].words[last_word] = static_cast<std::uint32_t>(id);
    if (id_record != 0) columns[id_record][i].words[0] = static_cast<std::uint32_t>(id >> 32);
  }
};

/// What a particle is to one rank of several. The first two are its members, and only the border
/// has ghosts for neighbours. A sort drops those after the ghosts.
enum class Role : std::uint8_t { interior, border, ghost, leaving, deleted, gone };

/// What a sort also does for one rank of several.
struct Roster {
  const Role* roles = nullptr;
  Role* sorted_roles = nullptr;
  std::uint32_t* places = nullptr;  ///< To which it takes each particle.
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
  Roster roster;

  RIADA_SHARED std::optional<Ticks> operator()(std::uint32_t i) const {
    if (roster.roles != nullptr && roster.roles[i] > Role::ghost) return std::nullopt;
    Record low = columns[low_record][i];
    Record high = columns[high_record][i];
    if (moves) {
      const Record displacement = columns[displacement_record][i];
      if (displacement.number(0) == deletion) return std::nullopt;
      space.move(low, high, displacement);
    }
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
    if (roster.roles == nullptr) return;
    roster.sorted_roles[to] = roster.roles[from];
    roster.places[from] = to;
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

using Sum = unsigned long long;  // The type that CUDA adds atomically.

/// The stage for a plain number type. A look-up past the end gives the last record.
template <class R>
struct ScalarStage {
  static constexpr float sum_unit = 0x1p32f;

  R* rows;
  std::uint32_t row_words;
  const Record* lookups;
  std::uint32_t last_lookup;
  Sum* sums;

  template <class Row>
  [[nodiscard]] RIADA_SHARED const Row& read(R word) const {
    return *static_cast<const Row*>(__builtin_assume_aligned(rows + static_cast<int>(word), 16));
  }
  template <class Row>
  RIADA_SHARED void write(R word, const Row& row) const {
    *reinterpret_cast<Row*>(rows + static_cast<int>(word)) = row;
  }

  [[nodiscard]] RIADA_SHARED const Record& lookup(std::int32_t record) const {
    return lookups[std::min(static_cast<std::uint32_t>(record), last_lookup)];
  }
  [[nodiscard]] RIADA_SHARED R look(R record, R word) const {
    const auto nth = static_cast<std::int32_t>(word);
    return lookup(static_cast<std::int32_t>(record) + (nth >> 2)).number(nth & 3);
  }
  [[nodiscard]] RIADA_SHARED Vec<R, 4> look_record(R record) const {
    const Record found = lookup(static_cast<std::int32_t>(record));
    return Vec<R, 4>::of([&](int word) { return found.number(word); });
  }

  RIADA_SHARED static Sum steps_of(R value) {
    return llrintf(static_cast<float>(value) * sum_unit);
  }
  RIADA_SHARED void add(R slot, R value) const {
    add_steps(static_cast<int>(slot), steps_of(value));
  }
  RIADA_SHARED void add_steps(int slot, Sum steps) const {
#if __CUDA_ARCH__ >= 800
    // A warp adds up its own first, in pieces that cannot overflow.
    const unsigned peers = __match_any_sync(__activemask(), slot);
    const auto piece = [&](int shift) {
      return Sum{__reduce_add_sync(peers, static_cast<unsigned>(steps >> shift) & 0xffffff)}
             << shift;
    };
    steps = piece(0) + piece(24) + piece(48);
    if (__ffs(peers) - 1 != threadIdx.x % warpSize) return;
#endif
    if (steps == 0) return;
#ifdef __CUDA_ARCH__
    atomicAdd(sums + slot, steps);
#else
    std::atomic_ref(sums[slot]).fetch_add(steps, std::memory_order_relaxed);
#endif
  }
  [[nodiscard]] RIADA_SHARED R total(R slot) const {
    return static_cast<R>(static_cast<std::int64_t>(sums[static_cast<int>(slot)])) / sum_unit;
  }
  RIADA_SHARED void clear(R slot) const { sums[static_cast<int>(slot)] = 0; }
};

/// The stage in an executor's own copies of its memory.
template <class R>
ScalarStage<R> stage_over(const StageData& data, R* rows, const void* lookups, Sum* sums) {
  return {rows, static_cast<std::uint32_t>(data.rows.size()), static_cast<const Record*>(lookups),
          static_cast<std::uint32_t>(data.lookups.size() - 1), sums};
}

/// The part of a pass that one rank of several runs at a time. Without members it is the whole.
struct Portion {
  const std::uint32_t* members = nullptr;
  std::uint32_t first = 0;  ///< Among the members.
  std::uint32_t end = 0;
  Sum* sums = nullptr;  ///< In place of the stage's.

  [[nodiscard]] RIADA_SHARED std::uint32_t particle(std::uint32_t k) const {
    return members != nullptr ? members[k] : k;
  }
};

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
  ScalarStage<float> stage;
  std::uint32_t items;
  Portion portion;

  /// The pass runs for `portion.particle(k)`, with k from `first` up to `end`. Lists go by k.
  [[nodiscard]] RIADA_SHARED std::uint32_t first() const {
    return only_new ? tally->first_new : portion.first;
  }
  [[nodiscard]] RIADA_SHARED std::uint32_t end() const {
    return portion.members != nullptr ? portion.end : tally->count;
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
