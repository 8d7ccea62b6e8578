#include "cli/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace riada {
namespace {

constexpr double rounding = 1e-10;         // Times closer than this share of the duration are one.
constexpr double checkpoint_period = 600;  // Of wall time, s.

/// In decimal, so that 3 × 0.1 is the very time at which a run of 0.3 s ends and can be prolonged.
double multiple(double count, double interval) {
  return std::strtod(fmt::format("{:.15g}", count * interval).c_str(), nullptr);
}

bool has_rows(const Scene& scene) {
  return !scene.probes.empty() || std::ranges::any_of(scene.solids, &Solid::moves);
}

}  // namespace

void Schedule::Ticks::pass() { time = multiple(static_cast<double>(++passed), interval); }

Schedule::Schedule(const Scene& scene)
    : duration_(scene.duration),
      frames_{.interval = scene.output.frame_interval},
      probes_{.interval = has_rows(scene) ? scene.output.probe_interval : 0} {
  // The preview takes times at which the run halts anyway, and more of them early, when most
  // flows change fastest.
  const double grain = frames_.interval > 0 ? frames_.interval : scene.output.probe_interval;
  moments_.push_back(duration_);
  for (const double share : {0.65, 0.35, 0.2, 0.1, 0.0}) {
    const double time = multiple(std::round(share * duration_ / grain), grain);
    if (time < moments_.back()) moments_.push_back(time);
  }
}

std::optional<Stop> Schedule::next() {
  if (ended_) return std::nullopt;
  const double earliest = std::min({frames_.time, probes_.time, moments_.back()});
  const double latest = earliest + rounding * duration_;
  ended_ = duration_ <= latest;
  if (ended_) return full_stop(duration_);

  Stop stop{.time = earliest,
            .frame = frames_.time <= latest,
            .probes = probes_.time <= latest,
            .preview = moments_.back() <= latest};
  if (stop.frame) {
    stop.time = frames_.time;
    frames_.pass();
  }
  if (stop.probes) probes_.pass();
  if (stop.preview) moments_.pop_back();
  return stop;
}

Stop Schedule::skip_to(double time) {
  Stop due;
  for (Schedule ahead = *this;; *this = ahead) {
    const std::optional<Stop> stop = ahead.next();
    if (!stop || stop->time > time) break;
    if (stop->time >= time * (1 - rounding)) due = *stop;
  }
  due.time = time;
  return due;
}

std::optional<std::string> Schedule::haste(double time_step) const {
  for (const auto& [key, interval] : {std::pair("probe_interval", probes_.interval),
                                      std::pair("frame_interval", frames_.interval)}) {
    if (interval == 0 || 2 * interval > time_step) continue;
    return fmt::format(
        "An output.{} of {:.3g} s takes {:.0f} times the steps that the fluid needs. One of "
        "{:.3g} s or more is faster.",
        key, interval, time_step / interval, time_step);
  }
  return std::nullopt;
}

Stop Schedule::full_stop(double time) const {
  return {
      .time = time, .frame = frames_.interval > 0, .probes = probes_.interval > 0, .preview = true};
}

CheckpointTimer::CheckpointTimer(double interval, double time)
    : next_(interval > 0 ? multiple(std::floor(time / interval + 1e-6) + 1, interval) : INFINITY) {}

bool CheckpointTimer::due(double time) const {
  return time >= next_ || watch_.seconds() >= checkpoint_period;
}

}  // namespace riada
