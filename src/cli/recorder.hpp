#pragma once

#include <deque>
#include <future>
#include <optional>
#include <vector>

#include "cli/schedule.hpp"
#include "io/frames.hpp"
#include "io/moment.hpp"
#include "io/output_folder.hpp"
#include "io/probe_table.hpp"
#include "program/stopwatch.hpp"

namespace riada {

/// Turns a simulation's stops into files. Frames are written on other threads, and an error there
/// is thrown by a later call.
class Recorder {
 public:
  /// All three must outlive it.
  Recorder(Simulation& simulation, const Scene& scene, const OutputFolder& folder);

  /// Records the present state. It leaves out what was recorded at this very time already.
  void record(const Stop& stop);

  /// Whether frames.pvd and probes.csv are old enough for a refresh.
  [[nodiscard]] bool stale() const;

  /// Brings frames.pvd and probes.csv up to date, so that a run that is killed leaves them usable.
  void refresh();

  [[nodiscard]] bool writing() const { return !jobs_.empty(); }

  /// Waits for the oldest frame that is being written.
  void collect();

  void draw_preview() const;

  [[nodiscard]] std::size_t frames() const { return frames_.size(); }

 private:
  /// What became of one copy of the state.
  struct Products {
    std::optional<ListedFrame> frame;
    std::optional<Moment> moment;
  };

  void start_job(const Stop& stop);

  Simulation& simulation_;
  const Scene& scene_;
  const OutputFolder& folder_;
  ProbeTable probes_;
  std::vector<ListedFrame> frames_;
  std::vector<Moment> moments_;
  std::deque<std::future<Products>> jobs_;
  std::size_t frames_started_ = 0;
  Stop last_stop_;
  Stopwatch since_refresh_;
};

}  // namespace riada
