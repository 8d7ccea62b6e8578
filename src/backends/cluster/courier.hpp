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

  /// Sends these words of `outgoing`, and returns while the messages are under way.
  void begin(Words words, const Consignment& outgoing, const Consignment& incoming);

  /// Waits for the messages of `incoming`, and puts them in its slots.
  void end(const Consignment& incoming);

  /// Forgets the exchanges so far: their memory, and their part in the counts below.
  void reset();

  [[nodiscard]] bool stages() const { return stages_; }
  [[nodiscard]] std::size_t bytes() const { return outbox_.bytes() + inbox_.bytes(); }
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }
  [[nodiscard]] std::uint64_t messages_sent() const { return messages_sent_; }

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
  std::uint64_t bytes_sent_ = 0;
  std::uint64_t messages_sent_ = 0;
};

}  // namespace riada
