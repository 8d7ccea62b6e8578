#pragma once

#include <cstdint>

namespace riada {

/// How several ranks shared a run, since it began or resumed.
struct Teamwork {
  int ranks = 1;
  bool staged = false;  ///< Whether messages went by a copy on the host.
  std::uint64_t balancings = 0;
  double mean_imbalance = 0;  ///< By how much the fullest rank was over the mean.
  double worst_imbalance = 0;

  // Means over the steps, for the rank that had the most.
  double ghosts = 0;
  double bytes_per_step = 0;  ///< Those that it sent.
  double messages_per_step = 0;
  double collectives_per_step = 0;

  // Of the rank that had the most.
  std::uint64_t peak_memory_bytes = 0;    ///< The simulation's, on its device.
  std::uint64_t peak_resident_bytes = 0;  ///< The whole process's, on the host.
};

}  // namespace riada
