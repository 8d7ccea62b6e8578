#pragma once

#include <span>
#include <vector>

#include "neighbors/plan.hpp"

namespace riada {

/// The neighbours of point i are indices[offsets[i]] up to indices[offsets[i + 1]].
struct NeighborLists {
  std::vector<std::uint64_t> offsets;
  std::vector<std::uint32_t> indices;
};

/// Points made ready for an index.
struct Search {
  /// `request.points` is filled in, and so are its bounds if it has none. Throws InputError.
  Search(std::span<const Vector> points, GridRequest request);

  /// The exact test, by the nearest periodic image.
  struct Ball {
    double radius;
    Vector periods;

    [[nodiscard]] RIADA_SHARED bool holds(const Vector& a, const Vector& b) const {
      double squared = 0;
      RIADA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        double apart = std::abs(a[axis] - b[axis]);
        if (periods[axis] > 0) apart = std::min(apart, periods[axis] - apart);
        squared += apart * apart;
      }
      return squared <= radius * radius;
    }
  };

  Ball ball;
  Grid grid;
  std::vector<Vector> positions;  ///< Within the period, on a periodic axis.
  std::vector<Ticks> ticks;
};

/// Every other point within the radius of each, once. Throws InputError if the lists would take
/// more than `free_bytes`.
NeighborLists find_on_cpu(const Search& search, std::size_t free_bytes);
NeighborLists find_on_cuda(const Search& search, std::size_t free_bytes);

/// Refuses, before any sort, points so crowded that even those in one bin make too many pairs.
void require_room_for_crowds(const Search& search, std::size_t free_bytes);

/// Turns the counts in `lists.offsets` into offsets, and makes room for the indices.
void allot(NeighborLists& lists, std::size_t free_bytes);

}  // namespace riada
