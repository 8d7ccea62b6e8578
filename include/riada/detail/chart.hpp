#pragma once

#include "riada/detail/grid.hpp"

namespace riada {

/// A point in fixed point. Each word wraps once in a lap: the period, or twice the cloud's width.
struct alignas(16) Spot {
  std::array<std::uint32_t, 3> at;
  std::uint32_t id;
};

/// Lays a cloud onto a grid, and tells its pairs.
///
/// A quick test on spots settles nearly every pair, alike for floats and doubles, with periods or
/// without, near the origin or far from it. A pair that is too close to call gets the exact test.
struct Chart {
  struct Axis {
    double period = 0;
    double origin = 0;
    double units_per_length = 0;
    double ticks_per_unit = 0;
    float radii_per_unit = 0;
  };

  Grid grid;
  std::array<Axis, 3> axes;
  double radius = 0;
  float edge = 1;   ///< The quick test's limit, in square radii.
  float doubt = 0;  ///< How far off the quick test may be.
  std::uint32_t clouds = 1;

  /// A place beyond the cloud is drawn in, but stays out of reach.
  [[nodiscard]] RIADA_SHARED Spot spot_of(const Vector& place, std::uint32_t id) const {
    Spot spot{{}, id};
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) {
      double units = (place[a] - axes[a].origin) * axes[a].units_per_length;
      if (axes[a].period == 0) units = std::clamp(units, 0.0, 0x1p31 - 1);
      spot.at[a] = static_cast<std::uint32_t>(static_cast<std::int64_t>(units));
    }
    return spot;
  }

  [[nodiscard]] RIADA_SHARED Ticks ticks_of(const Spot& spot) const {
    const auto tick = [&](int a) {
      return static_cast<std::int64_t>(spot.at[a] * axes[a].ticks_per_unit);
    };
    return grid.locate({tick(0), tick(1), tick(2)});
  }

  /// Each cloud of a batch has a direct grid of its own, or enters the hash at a place of its own.
  [[nodiscard]] RIADA_SHARED std::size_t first_bin_of(std::uint32_t cloud) const {
    return grid.hashed() ? (cloud * 0x9E3779B9U) * grid.bins() >> 32 : cloud * grid.bins();
  }

  [[nodiscard]] std::size_t bins() const {
    return grid.bins() * (grid.hashed() ? std::min(clouds, 2U) : clouds);
  }

  /// In radii, to the nearest image.
  [[nodiscard]] RIADA_SHARED float offset(const Spot& from, const Spot& to, int axis) const {
    const auto units = static_cast<std::int32_t>(to.at[axis] - from.at[axis]);
    return static_cast<float>(units) * axes[axis].radii_per_unit;
  }

  /// The quick test: negative for a pair.
  [[nodiscard]] RIADA_SHARED float excess(const Spot& from, const Spot& to) const {
    float sum = -edge;
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) sum += offset(from, to, a) * offset(from, to, a);
    return sum;
  }

  /// To the nearest image.
  [[nodiscard]] RIADA_SHARED Vector separation(const Vector& from, const Vector& to) const {
    Vector apart{};
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const double period = axes[a].period;
      apart[a] = to[a] - from[a];
      if (period > 0 && 2 * std::abs(apart[a]) > period)
        apart[a] -= product(period, std::rint(apart[a] / period));
    }
    return apart;
  }

  [[nodiscard]] RIADA_SHARED static double square(const Vector& v) {
    return product(v[0], v[0]) + product(v[1], v[1]) + product(v[2], v[2]);
  }

  /// The exact test.
  [[nodiscard]] RIADA_SHARED bool reaches(const Vector& from, const Vector& to) const {
    return square(separation(from, to)) <= radius * radius;
  }

 private:
  /// Never fused with a sum, so that a tie falls the same way with any compiler and processor.
  RIADA_SHARED static double product(double a, double b) {
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    const volatile double rounded = a * b;
    return rounded;
#endif
  }
};

}  // namespace riada
