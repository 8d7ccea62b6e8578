#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "riada/scene.hpp"

namespace riada {

/// A time at which the simulation halts, and what is recorded there.
struct Stop {
  double time = 0;
  bool frame = false;
  bool probes = false;
  bool preview = false;
};

/// The stops of a run, in order: its start, each multiple of an output interval, and its end.
class Schedule {
 public:
  explicit Schedule(const Scene& scene);

  /// None once the end has been given.
  std::optional<Stop> next();

  /// Records all that the scene asks for, as the start and the end do.
  [[nodiscard]] Stop full_stop(double time) const;

 private:
  /// The multiples of an interval. Products do not drift, as sums would.
  struct Ticks {
    double interval = 0;  // s. 0 never ticks.
    std::uint64_t passed = 0;

    [[nodiscard]] double time() const;
  };

  double duration_;
  Ticks frames_;
  Ticks probes_;
  std::vector<double> moments_;  // The preview's times still to come, latest first.
  bool ended_ = false;
};

}  // namespace riada
