#include "cli/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace riada {
namespace {

constexpr double rounding = 1e-10;  // Times closer than this share of the duration are one.

}  // namespace

double Schedule::Ticks::time() const {
  if (interval == 0) return std::numeric_limits<double>::infinity();
  return static_cast<double>(passed) * interval;
}

Schedule::Schedule(const Scene& scene)
    : duration_(scene.duration),
      frames_{.interval = scene.output.frame_interval},
      probes_{.interval = scene.probes.empty() ? 0 : scene.output.probe_interval} {
  // The preview takes times at which the run halts anyway, and more of them early, when most
  // flows change fastest.
  const double grain = frames_.interval > 0 ? frames_.interval : scene.output.probe_interval;
  moments_.push_back(duration_);
  for (const double share : {0.65, 0.35, 0.2, 0.1, 0.0}) {
    const double time = std::round(share * duration_ / grain) * grain;
    if (time < moments_.back()) moments_.push_back(time);
  }
}

std::optional<Stop> Schedule::next() {
  if (ended_) return std::nullopt;
  const double earliest = std::min({frames_.time(), probes_.time(), moments_.back()});
  const double latest = earliest + rounding * duration_;
  ended_ = duration_ <= latest;
  if (ended_) return full_stop(duration_);

  Stop stop{.time = earliest,
            .frame = frames_.time() <= latest,
            .probes = probes_.time() <= latest,
            .preview = moments_.back() <= latest};
  if (stop.frame) {
    stop.time = frames_.time();
    ++frames_.passed;
  }
  if (stop.probes) ++probes_.passed;
  if (stop.preview) moments_.pop_back();
  return stop;
}

Stop Schedule::full_stop(double time) const {
  return {
      .time = time, .frame = frames_.interval > 0, .probes = probes_.interval > 0, .preview = true};
}

}  // namespace riada
