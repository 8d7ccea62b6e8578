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

Recorder::Recorder(Simulation& simulation, const Scene& scene, const OutputFolder& folder,
                   History history)
    : simulation_(simulation),
      scene_(scene),
      folder_(folder),
      solids_(scene, folder),
      history_(std::move(history)),
      particles_(simulation.survey().fluid_particles) {}

void Recorder::record(const Stop& stop) {
  const Stop last = std::exchange(history_.last_stop, stop);
  const Stop done = last.time == stop.time ? last : Stop{};
  const Stop left{.time = stop.time,
                  .frame = stop.frame && !done.frame,
                  .probes = stop.probes && !done.probes,
                  .preview = stop.preview && !done.preview};
  if (left.probes) {
    history_.probes.add_row(stop.time, simulation_.read_probes());
    if (history_.poses.has_columns())
      history_.poses.add_row(stop.time, pose_row(scene_, simulation_.poses()));
  }
  if (left.frame || left.preview) start_job(left);
}

void Recorder::start_job(const Stop& stop) {
  while (jobs_.size() >= most_jobs(particles_)) collect();
  const std::filesystem::path file = folder_.frame(history_.next_frame);
  if (stop.frame) ++history_.next_frame;

  const auto job = [&scene = scene_, &solids = solids_, stop, file](std::future<Frame> copy) {
    const Frame frame = copy.get();
    require_finite(frame);
    Products products{.particles = frame.ids.size()};
    if (stop.frame) {
      solids.write_beside(file, frame.poses);
      write_frame(file, frame, scene.spacing);
      products.frame = {frame.time, file};
    }
    if (stop.preview) products.moment = capture_moment(frame, scene);
    return products;
  };
  jobs_.push_back(std::async(std::launch::async, job, simulation_.frame()));
  last_job_ = stop.time;
}

void Recorder::collect() {
  std::future<Products> job = std::move(jobs_.front());
  jobs_.pop_front();
  Products products = job.get();
  particles_ = products.particles;
  if (products.frame) history_.frames.push_back(std::move(*products.frame));
  if (products.moment) history_.moments.push_back(std::move(*products.moment));
}

bool Recorder::stale() const { return since_refresh_.seconds() > refresh_period; }

void Recorder::refresh() {
  while (writing() &&
         jobs_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    collect();
  }
  if (!history_.frames.empty()) {
    write_frame_list(folder_.frame_list(), history_.frames);
    solids_.write_list(history_.frames);
  }
  if (history_.poses.has_columns()) write_whole(folder_.poses(), history_.poses.text());
  write_whole(folder_.probes(), history_.probes.text());
  since_refresh_ = {};
}

void Recorder::save_checkpoint() {
  if (last_job_ != simulation_.time()) start_job({.time = simulation_.time()});
  while (writing()) collect();
  refresh();
  for (const auto& folder : {folder_.frames(), folder_.solids(), folder_.root()})
    sync_to_disk(folder);
  simulation_.save(folder_.checkpoint());
}

void Recorder::draw_preview() const {
  if (history_.moments.empty()) return;
  write_preview(folder_.preview(), history_.moments, scene_, simulation_.survey().reference_speed);
}

}  // namespace riada
