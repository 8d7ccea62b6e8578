#pragma once

#include "backends/cluster/workbench.hpp"
#include "cluster/team.hpp"

namespace riada {

/// Some particles of this rank, in a run for each rank.
struct Consignment {
  Slots slots;
  std::vector<std::uint32_t> counts;  ///< By rank.

  [[nodiscard]] std::uint32_t size() const;
};

/// Carries words of particles between the ranks, one exchange at a time.
class Courier {
 public:
  Courier(Workbench& bench, Team& team);

  /// Tells each peer its count in `outgoing`, which must stay until the next `begin`, and waits for
  /// theirs.
  void swap_counts(std::span<const int> peers, const Consignment& outgoing, Consignment& incoming);

  /// Sends these words of `outgoing`, and returns while the messages are under way.
  void begin(Words words, const Consignment& outgoing, const Consignment& incoming);

  /// Waits for the messages of `incoming`, and puts them in its slots.
  void end(const Consignment& incoming);

  /// Frees the memory that an unusually large exchange took.
  void release();

  /// What it has sent.
  struct Traffic {
    std::uint64_t bytes = 0;
    std::uint64_t messages = 0;
  };
  void forget_traffic() { traffic_ = {}; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  [[nodiscard]] bool stages() const { return stages_; }
  [[nodiscard]] std::size_t bytes() const { return outbox_.bytes() + inbox_.bytes(); }

 private:
  void ferry(const Consignment& particles, std::uint32_t* message, bool packs);

  Workbench& bench_;
  Team& team_;
  bool stages_;  ///< Whether MPI gets copies on the host.
  Buffer<std::uint32_t> outbox_{bench_};
  Buffer<std::uint32_t> inbox_{bench_};
  Buffer<std::uint32_t> staged_outbox_{bench_, true};
  Buffer<std::uint32_t> staged_inbox_{bench_, true};
  Ferry ferry_{};
  Traffic traffic_;
};

}  // namespace riada
