#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cluster/teamwork.hpp"
#include "riada/simulation.hpp"

namespace riada {

enum class Status { completed, interrupted, failed };

/// How a run went.
struct Summary {
  Status status = Status::completed;
  std::string error;  ///< Why it failed.
  Survey survey;
  std::optional<Census> census;  ///< None if the run left no sound state to count.
  std::uint64_t steps = 0;
  std::size_t frames = 0;
  double simulated_seconds = 0;
  std::optional<double> resumed_at;  ///< Simulated, s.
  double wall_seconds = 0;
  double stepping_seconds = 0;
  std::vector<std::string> materials;      ///< Their names, if there are several.
  std::optional<Convergence> convergence;  ///< For a method that solves for its pressures.
  std::optional<Teamwork> teamwork;        ///< For several ranks.
};

/// Writes JSON. Throws RunError.
void write_summary(const std::filesystem::path& path, const Summary& summary);

}  // namespace riada
