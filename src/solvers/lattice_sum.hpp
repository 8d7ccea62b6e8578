#pragma once

#include <algorithm>
#include <array>

#include "physics/real.hpp"

namespace riada {

/// How a point of the lattice counts, by its first coordinate x. `beyond` is 1 where x > 0.
enum class Weight { one, x_squared, positive_x, beyond };

constexpr int lattice_reach = 4;  // The largest support.

/// The weight of all the points at each squared distance.
constexpr auto lattice_shells(int dimensions, Weight weight) {
  std::array<int, lattice_reach * lattice_reach> shells{};
  const int depth = dimensions == 3 ? lattice_reach : 0;
  for (int x = -lattice_reach; x <= lattice_reach; ++x) {
    for (int y = -lattice_reach; y <= lattice_reach; ++y) {
      for (int z = -depth; z <= depth; ++z) {
        const std::size_t squared = x * x + y * y + z * z;
        if (squared >= shells.size()) continue;
        shells[squared] += weight == Weight::one         ? 1
                           : weight == Weight::x_squared ? x * x
                           : weight == Weight::beyond    ? static_cast<int>(x > 0)
                                                         : std::max(x, 0);
      }
    }
  }
  return shells;
}

/// Sums weight × shape(r) over a lattice of spacing 1. With few neighbours such sums miss the
/// kernel's integrals by percents, and solvers correct for that.
template <class R, int D, Weight W, class Shape>
RIADA_SHARED R lattice_sum(const Shape& shape) {
  constexpr auto shells = lattice_shells(D, W);
  R sum(0.0f);
  RIADA_UNROLL
  for (std::size_t squared = 0; squared < shells.size(); ++squared) {
    const R distance(sqrtf(static_cast<float>(squared)));
    sum += static_cast<float>(shells[squared]) * shape(distance);
  }
  return sum;
}

}  // namespace riada
