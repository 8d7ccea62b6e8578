#pragma once

#include <chrono>
#include <memory>

#include "lab/control.hpp"
#include "lab/packet.hpp"
#include "simulation/engine.hpp"

namespace riada::lab {

/// An engine under the page's controls, never ahead of the wall clock. It is for one thread.
class LiveRun {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws InputError.
  LiveRun(std::string title, Scene scene, const RunOptions& options);

  /// When `advance` should next be called. Nothing while it is paused or has failed, or
  /// until somebody first looks at it or controls it.
  [[nodiscard]] std::optional<Clock::time_point> due() const;

  /// Takes the steps of about one picture, in wall time or in simulated time.
  void advance();

  /// Applies all of a request, or throws InputError and applies none of it.
  void control(std::string_view request);

  /// Copies the state aside. The thread that calls `get` makes the packet.
  std::future<std::string> packet(std::size_t most);

  /// JSON: as `about`. Its settings stay the first ones, by which a page scales its controls.
  [[nodiscard]] std::string describe() const;

  /// JSON: why the run has failed, and the time of each pass, for which it takes a step.
  std::string status();

 private:
  void restart(Scene scene);
  void take_steps(int steps, Executor::Times* times = nullptr);

  std::string title_;
  Scene scene_;
  RunOptions options_;
  std::shared_ptr<Engine> engine_;  ///< Shared with the packets that are still to be made.
  Settings<float> first_settings_;
  bool watched_ = false;
  bool paused_ = false;
  std::optional<std::string> failure_;
  Tempo tempo_;
  Executor::Times passes_;
  Clock::time_point due_;
};

}  // namespace riada::lab
