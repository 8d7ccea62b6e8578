#pragma once

#include <cstdint>

#include "geometry/point.hpp"

namespace riada {

/// A lattice point this many spacings outside a block still belongs to it.
constexpr double on_surface = 1e-6;

/// A box of lattice points: `first` and `end` count spacings from the point `anchor`.
struct Tile {
  Point anchor;
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> end{1, 1, 1};

  [[nodiscard]] Point at(const std::array<std::int64_t, 3>& index, double spacing) const {
    return Point::of([&](int a) { return anchor[a] + static_cast<double>(index[a]) * spacing; });
  }

  /// From its first point to its last, in spacings.
  [[nodiscard]] Point span() const {
    return Point::of([&](int a) { return static_cast<double>(end[a] - first[a] - 1); });
  }

  [[nodiscard]] Point middle(double spacing) const {
    return at(first, spacing) + (spacing / 2) * span();
  }

  [[nodiscard]] double size() const {
    return static_cast<double>(end[0] - first[0]) * static_cast<double>(end[1] - first[1]) *
           static_cast<double>(end[2] - first[2]);
  }
};

/// The points that a block may hold.
Tile lattice_of(const Fluid& fluid, const Scene& scene);

}  // namespace riada
