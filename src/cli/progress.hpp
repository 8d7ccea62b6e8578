#pragma once

#include <string>

#include "program/stopwatch.hpp"

namespace riada {

/// " 25%  t = 1.50 of 6 s, 1 min 30 s left", after `elapsed` seconds of wall time since `start`.
std::string progress_text(double time, double duration, double elapsed, double start = 0);

/// Shows on standard error how far a run is: a bar on a terminal, and otherwise occasional lines.
class Progress {
 public:
  Progress(double start, double duration);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough to call at any rate.
  void show(double time);

  /// Takes the bar away, so that a message can have its line.
  void erase() const;

 private:
  double start_;  // Simulated, s.
  double duration_;
  bool terminal_;
  Stopwatch watch_;
  double next_showing_;  // On the watch, s.
};

}  // namespace riada
