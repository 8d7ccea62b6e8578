#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backends/cluster/territory.hpp"

namespace riada {

/// How space is shared out, and since when. A checkpoint holds it, so that as many ranks go on with
/// the same bits.
struct Partition {
  std::vector<Cut> cuts;   ///< One for each rank, or none before the first sort.
  std::int64_t total = 0;  ///< The particles of all ranks when the cuts were made.
  std::int64_t most = 0;   ///< Those that they gave the fullest.
  std::int64_t moves = 0;  ///< Since then.

  /// By how much the fullest rank is over the mean.
  [[nodiscard]] double imbalance(std::int64_t now_total, std::int64_t now_most) const {
    const auto even = static_cast<double>(now_total) / static_cast<double>(cuts.size());
    return now_total > 0 ? static_cast<double>(now_most) / even - 1 : 0;
  }

  /// Cuts that began badly, as those of a few particles must, are tried again only now and then.
  /// The hash is sized with the cuts, so they are also due when the fluid has grown.
  [[nodiscard]] bool is_stale(std::int64_t now_total, std::int64_t now_most) const {
    constexpr double slack = 0.04;
    constexpr int patience = 100;
    const double allowed = slack + (moves < patience ? imbalance(total, most) : 0);
    return imbalance(now_total, now_most) > allowed || now_total > total + total / 2;
  }
};

}  // namespace riada
