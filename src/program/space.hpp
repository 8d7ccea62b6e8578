#pragma once

#include <bit>

#include "riada/detail/grid.hpp"

namespace riada {

/// Four 32-bit words of one particle, the unit in which particles are stored and loaded.
struct alignas(16) Record {
  std::array<std::uint32_t, 4> words{};

  [[nodiscard]] RIADA_SHARED float number(int word) const {
    return std::bit_cast<float>(words[word]);
  }
  RIADA_SHARED void set_number(int word, float value) {
    words[word] = std::bit_cast<std::uint32_t>(value);
  }
};

/// Positions are 64-bit fixed point, so slow motion counts the same everywhere and no place is
/// special. Each axis has a signed low word, and a high word that counts laps of the low one.
/// Neighbours subtract low words alone. On a periodic axis a lap is the period, so that the
/// subtraction finds the nearest image by itself.
struct Space {
  Vector origin{};
  std::array<float, 3> unit{1, 1, 1};  ///< Metres in a step of the low word.
  std::array<std::int32_t, 3> ticks_per_lap{};
  std::array<bool, 3> periodic{};
  float radius = 0;

  static constexpr float lap = 4294967296.0f;

  [[nodiscard]] RIADA_SHARED static std::int64_t units(const Record& low, const Record& high,
                                                       int axis) {
    return static_cast<std::int64_t>((std::uint64_t{high.words[axis]} << 32) +
                                     static_cast<std::int32_t>(low.words[axis]));
  }

  RIADA_SHARED void add_units(Record& low, Record& high, int axis, std::int64_t change) const {
    const std::uint64_t sum = static_cast<std::uint64_t>(units(low, high, axis)) + change;
    low.words[axis] = static_cast<std::uint32_t>(sum);
    high.words[axis] = periodic[axis] ? 0 : static_cast<std::uint32_t>((sum + (1U << 31)) >> 32);
  }

  RIADA_SHARED void move(Record& low, Record& high, const Record& displacement) const {
    RIADA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      add_units(low, high, axis, llrintf(displacement.number(axis) / unit[axis]));
    }
  }

  /// Metres from the origin.
  [[nodiscard]] RIADA_SHARED float position(const Record& low, const Record& high, int axis) const {
    return static_cast<float>(units(low, high, axis)) * unit[axis];
  }

  [[nodiscard]] RIADA_SHARED float separation(const Record& own, const Record& other,
                                              int axis) const {
    const auto difference = static_cast<std::int32_t>(own.words[axis] - other.words[axis]);
    return static_cast<float>(difference) * unit[axis];
  }

  [[nodiscard]] RIADA_SHARED WorldTicks ticks(const Record& low, const Record& high) const {
    WorldTicks result{};
    RIADA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t per_lap = ticks_per_lap[axis];
      result[axis] = static_cast<std::int32_t>(high.words[axis]) * per_lap +
                     (static_cast<std::int32_t>(low.words[axis]) * per_lap >> 32);
    }
    return result;
  }

  /// Whether a particle is so far out that low words alone could mistake it for a neighbour. A lap
  /// is at least 256 radii, so two particles within the middle 15/16 of the first are safe.
  [[nodiscard]] RIADA_SHARED bool is_stray(const Record& low, const Record& high) const {
    constexpr std::int64_t safe = std::int64_t{15} << 27;
    bool stray = false;
    RIADA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t place = units(low, high, axis);
      stray = stray || (!periodic[axis] && (place > safe || place < -safe));
    }
    return stray;
  }

  /// Whether the difference of two particles' low words is their true separation.
  [[nodiscard]] RIADA_SHARED bool within_a_lap(const Record& low, const Record& high,
                                               const Record& other_low,
                                               const Record& other_high) const {
    bool within = true;
    RIADA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint64_t apart = static_cast<std::uint64_t>(units(low, high, axis)) -
                                  static_cast<std::uint64_t>(units(other_low, other_high, axis));
      within = within && (periodic[axis] || (apart + (1U << 31)) >> 32 == 0);
    }
    return within;
  }

  /// Between the scene's own coordinates and the stored words, on the host.
  void encode(const Vector& position, Record& low, Record& high) const {
    for (int axis = 0; axis < 3; ++axis) {
      low.words[axis] = high.words[axis] = 0;
      add_units(low, high, axis, std::llrint((position[axis] - origin[axis]) / unit[axis]));
    }
  }

  [[nodiscard]] Vector decode(const Record& low, const Record& high) const {
    Vector position{};
    for (int axis = 0; axis < 3; ++axis) {
      position[axis] = origin[axis] + static_cast<double>(units(low, high, axis)) * unit[axis];
    }
    return position;
  }
};

}  // namespace riada
