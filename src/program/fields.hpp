#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "physics/vec.hpp"

// A field is a struct with one member, named as passes will write it, and a row of the field table.
namespace riada {

struct FieldInfo {
  enum class Kind {
    scratch,   ///< Stored, and void after a sort.
    kept,      ///< Stored, and carried through a sort.
    position,  ///< Read only: metres from the origin, for look-ups in the solids.
    serial,    ///< Read only: 0, 1, ... among the particles that were just appended.
    maximum,   ///< Write only: raises word `word` of the globals. Never negative; NaN wins.
  };

  std::string_view name;
  Kind kind;
  int record = 0;
  int word = 0;  ///< A vector takes the first words of its record.

  [[nodiscard]] constexpr bool stored() const {
    return kind == Kind::scratch || kind == Kind::kept;
  }
  bool operator==(const FieldInfo&) const = default;
};

// A pair pass pays for each record that it reads from neighbours, so solvers put such fields in the
// last words of the first and the third.
constexpr int low_record = 0;   ///< Low words of the position.
constexpr int high_record = 1;  ///< High words of the position, and the id.
constexpr int velocity_record = 2;
constexpr int displacement_record = 3;
constexpr int report_record = 4;
constexpr int material_record = 5;
constexpr int most_records = 13;  ///< The last is left for the high words of ids.
constexpr int last_word = 3;

/// A bit for each word of a particle, four to a record.
using Words = std::uint64_t;

constexpr Words words_at(int record, int word, std::size_t count) {
  return ((Words{1} << count) - 1) << (4 * record + word);
}

constexpr FieldInfo scratch(std::string_view name, int record, int word = 0) {
  return {name, FieldInfo::Kind::scratch, record, word};
}

template <class R, int D>
struct Position {
  Vec<R, D> position;
  static constexpr FieldInfo info{"position", FieldInfo::Kind::position};
};

template <class R, int D>
struct Serial {
  R serial;
  static constexpr FieldInfo info{"serial", FieldInfo::Kind::serial};
};

template <class R, int D>
struct Velocity {
  Vec<R, D> velocity;
  static constexpr FieldInfo info{"velocity", FieldInfo::Kind::kept, velocity_record};
};

/// As the first component of a displacement, it has the particle deleted.
constexpr float deletion = 0x1p100f;

/// The next `move_and_sort` adds it to the position.
template <class R, int D>
struct Displacement {
  Vec<R, D> displacement;
  static constexpr FieldInfo info{"displacement", FieldInfo::Kind::scratch, displacement_record};
};

/// It is spent when the displacement is written, so they share their place.
template <class R, int D>
struct Acceleration {
  Vec<R, D> acceleration;
  static constexpr FieldInfo info{"acceleration", FieldInfo::Kind::scratch, displacement_record};
};

/// What a solver reports for frames and probes, in kg/m³ and Pa.
template <class R, int D>
struct Density {
  R density;
  static constexpr FieldInfo info{"density", FieldInfo::Kind::scratch, report_record, 0};
};

template <class R, int D>
struct Pressure {
  R pressure;
  static constexpr FieldInfo info{"pressure", FieldInfo::Kind::scratch, report_record, 1};
};

/// The density at rest over the present one.
template <class R, int D>
struct Bulk {
  R bulk;
  static constexpr FieldInfo info{"bulk", FieldInfo::Kind::scratch, report_record, last_word};
};

template <class R, int D>
struct MaterialNumber {
  R material;
  static constexpr FieldInfo info{"material", FieldInfo::Kind::kept, material_record, last_word};
};

/// Some fields of one particle. A pass declares what it reads and writes by naming such types.
template <class R, int D, template <class, int> class... Field>
struct Fields : Field<R, D>... {
  static constexpr std::array<FieldInfo, sizeof...(Field)> infos{Field<R, D>::info...};

  /// A bit for each record that holds one of them.
  static constexpr unsigned records =
      (0U | ... |
       (Field<R, D>::info.stored()                            ? 1U << Field<R, D>::info.record
        : Field<R, D>::info.kind == FieldInfo::Kind::position ? 1U << low_record | 1U << high_record
                                                              : 0U));

  /// The words of those that are of this kind, which must be a stored one.
  static constexpr Words words([[maybe_unused]] FieldInfo::Kind kind) {
    return (Words{0} | ... |
            (Field<R, D>::info.kind == kind
                 ? words_at(Field<R, D>::info.record, Field<R, D>::info.word,
                            sizeof(Field<R, D>) == sizeof(R) ? 1 : D)
                 : 0));
  }

  /// Calls `visit(kind, record, word, number)` for each number of each field.
  template <class Visit>
  RIADA_SHARED void for_each_number([[maybe_unused]] const Visit& visit) {
    (visit_field<Field<R, D>>(visit), ...);
  }

 private:
  template <class One, class Visit>
  RIADA_SHARED void visit_field(const Visit& visit) {
    constexpr FieldInfo::Kind kind = One::info.kind;
    constexpr int record = One::info.record;
    constexpr int word = One::info.word;
    auto& [value] = static_cast<One&>(*this);
    if constexpr (sizeof(One) == sizeof(R)) {
      visit(kind, record, word, value);
    } else {
      RIADA_UNROLL
      for (int axis = 0; axis < D; ++axis) visit(kind, record, word + axis, value[axis]);
    }
  }
};

}  // namespace riada
