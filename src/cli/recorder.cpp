#include "cli/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "io/preview.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr double refresh_period = 2;  // s

/// Each job holds a copy of the particles, and a large run has memory set aside for only one.
std::size_t most_jobs(std::size_t particles) {
  const std::size_t threads = std::max(3U, std::thread::hardware_concurrency() / 2);
  return std::clamp<std::size_t>(16'000'000 / (particles + 1), 1, threads);
}

void require_finite(const Frame& frame) {
  for (std::size_t i = 0; i < frame.ids.size(); ++i) {
    const auto& [x, y, z] = frame.positions[i];
    const auto& [u, v, w] = frame.velocities[i];
    if (std::isfinite(x + y + z + u + v + w + frame.densities[i] + frame.pressures[i])) continue;
    throw RunError(
        fmt::format("the fluid diverged by t = {:g} s: particle {} is no longer finite. "
                    "Set a shorter solver.time_step.",
                    frame.time, frame.ids[i]));
  }
}

}  // namespace

Recorder::Recorder(Simulation& simulation, const Scene& scene, const OutputFolder& folder)
    : simulation_(simulation), scene_(scene), folder_(folder), probes_(scene) {}

void Recorder::record(const Stop& stop) {
  const Stop last = std::exchange(last_stop_, stop);
  const Stop done = last.time == stop.time ? last : Stop{};
  const Stop left{.time = stop.time,
                  .frame = stop.frame && !done.frame,
                  .probes = stop.probes && !done.probes,
                  .preview = stop.preview && !done.preview};
  if (left.probes) probes_.add_row(stop.time, simulation_.read_probes());
  if (left.frame || left.preview) start_job(left);
}

void Recorder::start_job(const Stop& stop) {
  if (jobs_.size() == most_jobs(simulation_.survey().fluid_particles)) collect();
  const std::filesystem::path file = folder_.frame(frames_started_);
  if (stop.frame) ++frames_started_;

  const auto job = [&scene = scene_, stop, file](std::future<Frame> copy) {
    const Frame frame = copy.get();
    require_finite(frame);
    Products products;
    if (stop.frame) {
      write_frame(file, frame, scene.spacing);
      products.frame = {frame.time, file};
    }
    if (stop.preview) products.moment = capture_moment(frame, scene);
    return products;
  };
  jobs_.push_back(std::async(std::launch::async, job, simulation_.frame()));
}

void Recorder::collect() {
  std::future<Products> job = std::move(jobs_.front());
  jobs_.pop_front();
  Products products = job.get();
  if (products.frame) frames_.push_back(std::move(*products.frame));
  if (products.moment) moments_.push_back(std::move(*products.moment));
}

bool Recorder::stale() const { return since_refresh_.seconds() > refresh_period; }

void Recorder::refresh() {
  while (writing() &&
         jobs_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    collect();
  }
  if (!frames_.empty()) write_frame_list(folder_.frame_list(), frames_);
  write_whole(folder_.probes(), probes_.text());
  since_refresh_ = {};
}

void Recorder::draw_preview() const {
  if (moments_.empty()) return;
  write_preview(folder_.preview(), moments_, scene_, simulation_.survey().reference_speed);
}

}  // namespace riada
