#include "cli/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <thread>
#include <utility>

#include "cli/resolved_scene.hpp"
#include "io/preview.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr double least_refresh_period = 2;  // s
constexpr double refresh_share = 0.05;      // Of a run's time. Long tables take long to write.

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
                   Team& team, History history)
    : simulation_(simulation),
      scene_(scene),
      folder_(folder),
      team_(team),
      solids_(scene, folder),
      history_(std::move(history)),
      particles_(simulation.survey().fluid_particles),
      refresh_period_(least_refresh_period) {}

void Recorder::write_scenery() const {
  if (!team_.leads()) return;
  const ResolvedScene resolved(scene_, folder_);
  for (const auto& [file, rows] : resolved.tables) write_whole(file, rows);
  write_whole(folder_.scene(), resolved.text);
  solids_.write_fixed();
}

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
  while (team_.any(jobs_.size() >= most_jobs(particles_))) collect();
  const auto job = [this, stop, number = history_.next_frame](std::future<Frame> copy) {
    return process(copy.get(), stop, number);
  };
  if (stop.frame) ++history_.next_frame;
  jobs_.push_back(std::async(std::launch::async, job, simulation_.frame()));
  last_job_ = stop.time;
}

/// It runs on a thread of its own.
Recorder::Products Recorder::process(const Frame& frame, const Stop& stop,
                                     std::size_t number) const {
  require_finite(frame);
  Products products{.particles = frame.ids.size(), .time = frame.time};
  if (stop.frame) {
    if (team_.leads()) solids_.write_beside(folder_.frame(number), frame.poses);
    if (!team_.several())
      write_frame(folder_.frame(number), frame, scene_.spacing);
    else if (team_.leads() || !frame.ids.empty())
      write_piece(folder_.piece(number, team_.rank()), frame);
    products.frame = number;
  }
  if (stop.preview) products.moment = capture_moment(frame, scene_);
  return products;
}

void Recorder::collect() {
  std::future<Products> job = std::move(jobs_.front());
  jobs_.pop_front();
  Products products = job.get();
  const std::vector<std::size_t> sizes = team_.join(std::vector{products.particles});
  particles_ = std::reduce(sizes.begin(), sizes.end());
  if (const std::optional<std::size_t> number = products.frame) {
    if (team_.several() && team_.leads()) list_pieces(*number, products.time, sizes);
    history_.frames.push_back(
        {products.time, team_.several() ? folder_.piece_list(*number) : folder_.frame(*number)});
  }
  if (products.moment)
    history_.moments.push_back(join_moments({std::move(*products.moment)}, scene_, team_));
}

/// An empty piece is listed only if all are.
void Recorder::list_pieces(std::size_t number, double time,
                           const std::vector<std::size_t>& sizes) const {
  std::vector<std::filesystem::path> pieces;
  for (int rank = 0; rank < team_.ranks(); ++rank) {
    if (sizes[rank] > 0 || (rank == 0 && particles_ == 0))
      pieces.push_back(folder_.piece(number, rank));
  }
  write_piece_list(folder_.piece_list(number), time, scene_.material_count() > 1 && particles_ > 0,
                   pieces);
}

bool Recorder::stale() const { return team_.leads() && since_refresh_.seconds() > refresh_period_; }

void Recorder::refresh() {
  const auto busy = [&] {
    return jobs_.front().wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  };
  while (writing() && !team_.any(busy())) collect();
  const Stopwatch watch;
  if (team_.leads()) write_lists();
  refresh_period_ = std::max(least_refresh_period, watch.seconds() / refresh_share);
  since_refresh_ = {};
}

void Recorder::write_lists() const {
  if (!history_.frames.empty()) {
    write_frame_list(folder_.frame_list(), history_.frames);
    solids_.write_list(history_.frames);
  }
  if (history_.poses.has_columns()) write_whole(folder_.poses(), history_.poses.text());
  write_whole(folder_.probes(), history_.probes.text());
}

void Recorder::save_checkpoint() {
  if (last_job_ != simulation_.time()) start_job({.time = simulation_.time()});
  while (writing()) collect();
  refresh();
  for (const auto& folder : {folder_.frames(), folder_.solids(), folder_.root()}) {
    if (team_.leads()) sync_to_disk(folder);
  }
  simulation_.save(folder_.checkpoint());
}

void Recorder::draw_preview() const {
  if (history_.moments.empty() || !team_.leads()) return;
  write_preview(folder_.preview(), history_.moments, scene_, simulation_.survey().reference_speed);
}

}  // namespace riada
