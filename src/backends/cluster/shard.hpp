#pragma once

#include "backends/cluster/courier.hpp"
#include "backends/cluster/partition.hpp"
#include "cluster/teamwork.hpp"

namespace riada {

/// One rank's particles: its members, which lie in its territory, and among them the ghosts, which
/// are copies of those within a radius of it.
class Shard {
 public:
  /// The layout is that of the whole scene.
  Shard(Executor& local, Team& team, Layout layout);

  /// Takes the particles that were written to the executor, wherever they lie.
  void reset(Partition partition);

  /// Makes room for so many particles at the end, which become members in the next sort.
  void expect(std::uint32_t more);

  /// Balances if that is due, moves, hands on those that left, fetches ghosts, and sorts. It throws
  /// unless every rank gives the same `state`.
  void sort(bool moves, std::uint64_t state);

  /// Tells all ranks each other's sizes, which the next sort needs. The same collective call adds
  /// up other numbers, and so that sort need make none of its own.
  std::vector<std::uint64_t> count_members(std::vector<std::uint64_t> beside = {});

  /// Bring these words of the ghosts up to date. Between the two, the interior can be worked on.
  void begin_refresh(Words words) { courier_.begin(words, shown_, ghosts_); }
  void end_refresh() { courier_.end(ghosts_); }

  /// The interior comes first, and has no ghost for a neighbour.
  [[nodiscard]] const std::uint32_t* members() const { return members_.data(); }
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t interior_size() const { return interior_size_; }

  [[nodiscard]] std::vector<Role> roles() const { return roles_.read(local_.tally().count); }
  [[nodiscard]] bool owns(const WorldTicks& ticks) const {
    return owner_of(ticks, partition_.cuts.data(), team_.ranks()) == team_.rank();
  }
  [[nodiscard]] const Partition& partition() const { return partition_; }
  [[nodiscard]] std::size_t bytes() const;

  /// All ranks ask together.
  [[nodiscard]] Teamwork teamwork() const;

 private:
  void cut_anew();
  void survey_territory();
  void migrate(bool moves, std::uint64_t state);
  std::vector<std::uint32_t> announce(std::vector<std::uint32_t> counts, std::uint64_t state);
  void fetch_ghosts();
  void list_members();

  /// Makes the list, and gives the size of each group.
  template <class Router>
  std::vector<std::uint32_t> group(const Router& router, std::uint32_t groups,
                                   Buffer<std::uint32_t>& list);
  void cast(const Slots& slots, std::uint32_t count, bool moves);
  void extend(std::uint32_t more, Role role);
  [[nodiscard]] Whereabouts whereabouts() const;

  Executor& local_;
  Workbench& bench_;
  Team& team_;
  Layout layout_;
  Courier courier_{bench_, team_};
  std::size_t capacity_ = 0;
  Grid grid_;

  Partition partition_;
  Territory interior_;
  std::vector<int> peers_;  ///< The ranks whose territories are within reach.
  Buffer<Cut> cuts_{bench_};
  Buffer<Territory> reaches_{bench_};  ///< Of the peers.
  std::int64_t total_ = 0;             ///< The members of all ranks, when they were last counted.
  std::int64_t most_ = 0;
  bool counted_ = false;     ///< Since the last sort.
  bool unrecorded_ = false;  ///< That sort moved, and the record lacks its counts.

  Buffer<Role> roles_{bench_};
  Buffer<Role> sorted_roles_{bench_};
  Buffer<std::uint32_t> places_{bench_};  ///< To which the last sort took each particle.
  Buffer<std::uint32_t> members_{bench_};
  Buffer<std::uint32_t> outgoing_{bench_};
  Buffer<std::uint32_t> counts_{bench_};
  Buffer<std::uint32_t> starts_{bench_};
  std::uint32_t size_ = 0;
  std::uint32_t interior_size_ = 0;
  Consignment shown_;  ///< The members that are ghosts elsewhere.
  Consignment ghosts_;

  /// Over the sorts that moved.
  struct {
    double steps = 0;
    double total = 0;
    double most = 0;
    double ghosts = 0;
    double worst_imbalance = 0;
    std::uint64_t balancings = 0;
    std::uint64_t collectives = 0;
  } record_;
};

}  // namespace riada
