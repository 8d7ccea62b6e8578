#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "riada/error.hpp"
#include "riada/neighbor_view.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): a cudaStream_t points to this.

namespace riada {

struct NeighborOptions {
  double radius = 0;
  Vector periods{};  ///< 0 on an open axis, else at least twice the radius.
  IndexKind index = IndexKind::automatic;
  /// With `cuda`, every pointer is one to the current device, and work is queued in `stream`.
  Backend backend = Backend::cpu;
  CUstream_st* stream = nullptr;  ///< It must outlive the index.
  int threads = 0;                ///< For the CPU. 0 takes every core.
  /// The CPU asks it about ten times a second while it counts, and throws RunError on a false.
  std::function<bool()> go_on{};
};

/// The neighbours of query i are indices[offsets[i]] up to indices[offsets[i + 1]].
struct NeighborLists {
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> indices;
};

/// Floats or doubles to be written.
struct Reals {
  float* floats = nullptr;
  double* doubles = nullptr;

  Reals() = default;
  Reals(float* first) : floats(first) {}
  Reals(double* first) : doubles(first) {}
};

/// The caller's memory for each entry of the lists. All but `indices` may be left out.
struct NeighborEntries {
  std::int32_t* indices = nullptr;
  std::int32_t* pairs = nullptr;  ///< Two for each: the query, and its neighbour.
  Reals distances{};
  Reals separations{};  ///< One for each dimension: from the query to its neighbour.
};

struct NeighborStatistics {
  IndexKind index = IndexKind::grid;  ///< The one in use.
  std::size_t memory_bytes = 0;
  double neighbors_per_point = 0;
  double candidates_per_neighbor = 0;  ///< Each point counts as a neighbour of itself here.
  double collision_share = 0;          ///< Of the occupied bins, those that hold several cells.
};

/// Finds the points within a radius: those for which dx² + dy² + dz² <= radius² in doubles.
///
/// Without `queries`, each point asks for the other points. A query also finds a point at its own
/// place. Bad input throws InputError. An index serves one thread at a time, and shares nothing.
class NeighborIndex {
 public:
  using Queries = std::optional<Points>;

  /// It keeps a copy of the points.
  NeighborIndex(const Points& points, const NeighborOptions& options);
  NeighborIndex(NeighborIndex&&) noexcept;
  NeighborIndex& operator=(NeighborIndex&&) noexcept;
  ~NeighborIndex();

  /// Takes other points. It allocates only if their number or their box has outgrown its memory.
  void update(const Points& points);

  /// The lists in the host's memory, from either back end. `prepare` and `fill` are faster.
  NeighborLists lists(const Queries& queries = {});

  /// Writes each query's number of neighbours.
  void count(std::int32_t* counts, const Queries& queries = {});

  /// Writes an offset for each query and one more, and returns that one: the number of entries.
  /// Throws InputError if, at `entry_bytes` each, they cannot fit in memory.
  std::int64_t prepare(std::int64_t* offsets, const Queries& queries = {},
                       std::size_t entry_bytes = sizeof(std::int32_t));

  /// Writes the lists that the call before prepared. Its offsets and queries must be unchanged.
  void fill(const NeighborEntries& entries);

  [[nodiscard]] NeighborView view() const;

  /// It takes a search and a copy of the index, so it is not for every step.
  NeighborStatistics statistics();

  /// Queues all later work in `stream`, after the earlier work.
  void use_stream(CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace riada
