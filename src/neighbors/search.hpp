#pragma once

#include <limits>

#include "riada/neighbors.hpp"

// The stages of a search, as the work of one point. Each machine runs them over all points.
namespace riada {

constexpr std::size_t spot_padding = 16;  ///< Spots are readable so far past the last.

/// What must be known of some points before they can be charted.
struct Extent {
  static constexpr double far = std::numeric_limits<double>::infinity();

  Vector low{far, far, far};
  Vector high{-far, -far, -far};
  std::int32_t least_cloud = 0;
  std::int32_t last_cloud = 0;

  /// A NaN counts as infinite.
  RIADA_SHARED static Extent of(const Points& points, std::size_t i) {
    Extent one{points[i], points[i], points.cloud_of(i), points.cloud_of(i)};
    if (std::isnan(one.low[0] + one.low[1] + one.low[2])) one.high[0] = far;
    return one;
  }

  RIADA_SHARED friend Extent operator+(Extent a, const Extent& b) {
    RIADA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      a.low[axis] = std::min(a.low[axis], b.low[axis]);
      a.high[axis] = std::max(a.high[axis], b.high[axis]);
    }
    a.least_cloud = std::min(a.least_cloud, b.least_cloud);
    a.last_cloud = std::max(a.last_cloud, b.last_cloud);
    return a;
  }
};

/// Sorts points into spots.
struct SpotSort {
  Chart chart;
  Points points;
  int coarsening;  ///< The bins of the chart are merged by this power of two.
  Spot* spots = nullptr;
  std::uint32_t* ids = nullptr;  ///< A word for each point, for the machine's own use.
  std::uint32_t* starts = nullptr;

  /// With the one that closes the table.
  [[nodiscard]] std::size_t bins() const { return ((chart.bins() - 1) >> coarsening) + 2; }

  [[nodiscard]] RIADA_SHARED Spot spot_of(std::uint32_t i) const {
    return chart.spot_of(points[i], i);
  }

  [[nodiscard]] RIADA_SHARED std::uint32_t bin_of(const Spot& spot) const {
    const auto cloud = std::min<std::uint32_t>(points.cloud_of(spot.id), chart.clouds - 1);
    const std::size_t bin = chart.first_bin_of(cloud) + chart.grid.bin_of(chart.ticks_of(spot));
    return static_cast<std::uint32_t>(bin >> coarsening);
  }
};

struct Search {
  NeighborView index;
  const std::uint32_t* ids;  ///< As the sort of the index left them.
  Points queries;
  const Spot* askers;  ///< The queries, sorted.

  [[nodiscard]] RIADA_SHARED bool among_themselves() const { return askers == index.spots; }

  [[nodiscard]] RIADA_SHARED bool reaches(std::uint32_t query, std::uint32_t point) const {
    return index.reaches(queries[query], queries.cloud_of(query), point);
  }
};

/// Adds pairs, distances and separations to lists that have their indices.
struct Description {
  Search search;
  const std::int64_t* offsets;
  NeighborEntries entries;

  /// Takes every `stride`th entry of one asker's list, from its `first` on.
  RIADA_SHARED void describe(std::size_t rank, int first, int stride) const {
    const std::uint32_t query = search.askers[rank].id;
    const Vector from = search.queries[query];
    const int dimensions = search.queries.dimensions;
    for (std::int64_t e = offsets[query] + first, end = offsets[query + 1]; e < end; e += stride) {
      const std::int32_t neighbor = entries.indices[e];
      if (entries.pairs != nullptr) {
        entries.pairs[2 * e] = static_cast<std::int32_t>(query);
        entries.pairs[2 * e + 1] = neighbor;
      }
      if (!wanted(entries.distances) && !wanted(entries.separations)) continue;
      const Vector apart = search.index.chart.separation(from, search.index.points[neighbor]);
      if (wanted(entries.distances)) write(entries.distances, e, std::sqrt(Chart::square(apart)));
      RIADA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (a < dimensions) write(entries.separations, e * dimensions + a, apart[a]);
      }
    }
  }

  RIADA_SHARED static bool wanted(const Reals& reals) {
    return reals.floats != nullptr || reals.doubles != nullptr;
  }

  RIADA_SHARED static void write(const Reals& reals, std::int64_t at, double value) {
    if (reals.floats != nullptr) reals.floats[at] = static_cast<float>(value);
    if (reals.doubles != nullptr) reals.doubles[at] = value;
  }
};

}  // namespace riada
