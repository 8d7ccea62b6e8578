#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "program/stopwatch.hpp"
#include "riada/scene.hpp"

namespace riada {

/// A time at which the simulation halts, and what is recorded there.
struct Stop {
  double time = 0;
  bool frame = false;
  bool probes = false;  ///< And poses.
  bool preview = false;
};

/// The stops of a run, in order: its start, each multiple of an output interval, and its end.
class Schedule {
 public:
  explicit Schedule(const Scene& scene);

  /// None once the end has been given.
  std::optional<Stop> next();

  /// Passes the stops up to `time`, and gives what is due at that very time.
  Stop skip_to(double time);

  /// The preview's times still to come, latest first.
  [[nodiscard]] const std::vector<double>& moments() const { return moments_; }

  /// A step ends at each stop. If the stops force twice the steps or more, this says so.
  [[nodiscard]] std::optional<std::string> haste(double time_step) const;

  /// Records all that the scene asks for, as the start and the end do.
  [[nodiscard]] Stop full_stop(double time) const;

 private:
  /// The multiples of an interval. Products do not drift, as sums would.
  struct Ticks {
    double interval = 0;  // s. 0 never ticks.
    std::uint64_t passed = 0;
    double time = interval > 0 ? 0 : std::numeric_limits<double>::infinity();  // Of the next.

    void pass();
  };

  double duration_;
  Ticks frames_;
  Ticks probes_;
  std::vector<double> moments_;
  bool ended_ = false;
};

/// Says when a checkpoint is due. It adds no stop, so checkpoints leave no trace in a run.
class CheckpointTimer {
 public:
  /// Counts from `time`. Both are simulated seconds, and an interval of 0 never ticks.
  CheckpointTimer(double interval, double time);

  [[nodiscard]] bool due(double time) const;

 private:
  double next_;
  Stopwatch watch_;
};

}  // namespace riada
