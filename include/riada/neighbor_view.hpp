#pragma once

#include "riada/detail/chart.hpp"
#include "riada/points.hpp"

namespace riada {

/// An index as seen from the caller's own loop or CUDA kernel. Pass it by value. It holds until
/// the index is updated or destroyed.
///
/// A visitor is called as `visit(std::int32_t neighbor, const Vector& separation)`, once for each
/// neighbour. The separation points to the neighbour's nearest image.
struct NeighborView {
  [[nodiscard]] RIADA_SHARED std::size_t size() const { return points.count; }

  /// The points in an order that keeps neighbours together. Loops are fastest in this order.
  [[nodiscard]] RIADA_SHARED std::int32_t point_at(std::size_t rank) const {
    return static_cast<std::int32_t>(spots[rank].id);
  }

  /// Visits the other points within the radius of one of the index's own.
  template <class Visit>
  RIADA_SHARED void for_each_neighbor(std::int32_t point, Visit&& visit) const {
    const auto others = [&](std::int32_t neighbor, const Vector& separation) {
      if (neighbor != point) visit(neighbor, separation);
    };
    for_each_near(points[point], others, points.cloud_of(point));
  }

  /// Visits the points of one cloud within the radius of any finite place.
  template <class Visit>
  RIADA_SHARED void for_each_near(const Vector& place, Visit&& visit,
                                  std::int32_t cloud = 0) const {
    const Spot from = chart.spot_of(place, 0);
    for_each_run(from, cloud, [&](std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t rank = begin; rank < end; ++rank) {
        const Spot to = spots[rank];
        const float excess = chart.excess(from, to);
        if (std::abs(excess) <= chart.doubt ? reaches(place, cloud, to.id) : excess < 0)
          visit(static_cast<std::int32_t>(to.id), chart.separation(place, points[to.id]));
      }
    });
  }

  // The rest is for the library's own use.

  Chart chart;
  Points points;
  const Spot* spots = nullptr;  ///< Sorted by bin.
  const std::uint32_t* starts = nullptr;

  /// Calls `visit(begin, end)` for the ranks of the candidates.
  template <class Visit>
  RIADA_SHARED void for_each_run(const Spot& from, std::uint32_t cloud, Visit&& visit) const {
    if (cloud >= chart.clouds) return;
    const std::uint32_t* const own = starts + chart.first_bin_of(cloud);
    chart.grid.for_each_run(chart.ticks_of(from), [&](std::uint32_t first, std::uint32_t end,
                                                      Sieve) { visit(own[first], own[end]); });
  }

  [[nodiscard]] RIADA_SHARED bool reaches(const Vector& place, std::int32_t cloud,
                                          std::uint32_t point) const {
    return points.cloud_of(point) == cloud && chart.reaches(place, points[point]);
  }
};

}  // namespace riada
