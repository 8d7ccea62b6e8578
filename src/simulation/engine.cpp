#include "simulation/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>
#include <thread>

#include "backends/backends.hpp"
#include "backends/cluster/executor.hpp"
#include "neighbors/plan.hpp"
#include "program/stopwatch.hpp"
#include "riada/error.hpp"
#include "simulation/solids.hpp"

namespace riada {
namespace {

/// The device counts down a leg in a float, which stays exact enough for so many steps.
constexpr double steps_per_leg = 2048;
constexpr double seconds_between_questions = 0.1;

/// Unless told otherwise, the ranks of a machine share its cores.
std::unique_ptr<Executor> executor_for(const Setup& setup, int threads) {
  const Backend backend = setup.survey.device.backend;
  Team& team = *setup.team;
  if (!team.several()) return make_executor(backend, setup.layout, threads);
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  Layout unindexed = setup.layout;
  unindexed.grid = {};
  return std::make_unique<RankExecutor>(
      make_executor(backend, unindexed,
                    threads > 0 ? threads : std::max(cores / team.seat().local_ranks, 1)),
      team, setup.layout);
}

Frame frame_of(const Particles& particles, const Layout& layout, double time,
               std::vector<Pose> poses, bool several) {
  const std::size_t count = particles.size();
  Frame frame{time,
              std::vector<std::uint64_t>(count),
              std::vector<Vector>(count),
              std::vector<std::array<float, 3>>(count),
              std::vector<float>(count),
              std::vector<float>(count),
              std::move(poses),
              std::vector<std::uint8_t>(several ? count : 0)};
  for (std::size_t i = 0; i < count; ++i) {
    frame.ids[i] = particles.id(i, layout.fields.id_record());
    frame.positions[i] = particles.position(layout.space, i);
    for (int a = 0; a < 3; ++a)
      frame.velocities[i][a] = particles.number(Velocity<float, 3>::info, i, a);
    frame.densities[i] = particles.number(Density<float, 3>::info, i);
    frame.pressures[i] = particles.number(Pressure<float, 3>::info, i);
    if (several)
      frame.materials[i] =
          static_cast<std::uint8_t>(particles.number(MaterialNumber<float, 3>::info, i));
  }
  return frame;
}

}  // namespace

Engine::Engine(Setup setup, int threads)
    : setup_(std::move(setup)),
      executor_(executor_for(setup_, threads)),
      rank_(dynamic_cast<RankExecutor*>(executor_.get())) {
  capacity_ = setup_.particles.size();
  executor_->write_particles(std::exchange(setup_.particles, {}));
  executor_->write_globals(to_numbers<float>(setup_.timeline), RIADA_WORD(timeline));
  change(setup_.settings);
  settle();
  if (setup_.features.solids > 0) {
    executor_->write_globals(std::array{0.0f}, RIADA_WORD(clock.dt));
    executor_->run(setup_.solver.weigh);
    settle();
  }
  make_room();
}

void Engine::settle() {
  const auto globals = executor_->read_globals();
  executor_->write_globals(std::array{globals[RIADA_WORD(clock.last_dt)]}, RIADA_WORD(clock.dt));
  executor_->write_globals(std::array{globals[RIADA_WORD(clock.pace)]},
                           RIADA_WORD(clock.raised_pace));
  executor_->run(setup_.solver.start);
}

bool Engine::has_memory_for(std::size_t capacity) const {
  const Backend backend = setup_.survey.device.backend;
  return capacity <= UINT32_MAX && executor_bytes(backend, setup_.layout, capacity) <=
                                       executor_->peak_bytes() + find_device(backend).free_bytes;
}

/// The hash grows with the particles.
void Engine::reserve(std::size_t capacity) {
  Grid grid = setup_.layout.grid;
  const double growth =
      std::max(1.0, static_cast<double>(capacity) / static_cast<double>(setup_.planned));
  grid.slots =
      static_cast<std::uint32_t>(std::min(growth * grid.slots, most_bins / bins_per_block));
  executor_->reserve(capacity_ = capacity, grid);
}

void Engine::make_room() {
  const Tally tally = executor_->tally();
  const auto needed = static_cast<std::size_t>(setup_.settings.least_room);
  if (setup_.layout.fields.id_record() == 0 && executor_->next_id() + needed > 4'000'000'000) {
    throw RunError(
        fmt::format("by t = {:g} s the emitters have used up the 4e9 ids that this run has; set a "
                    "longer duration and leave WebGPU, or raise the spacing",
                    time()));
  }
  if (rank_ != nullptr || tally.count + needed <= capacity_) return;
  const std::size_t capacity = capacity_ + capacity_ / 2 + 8 * needed;
  if (!has_memory_for(capacity)) {
    throw RunError(
        fmt::format("at t = {:g} s the memory has no room for more than {} particles; add a sink, "
                    "or raise the spacing",
                    time(), capacity_));
  }
  reserve(capacity);
  settle();
}

void Engine::change(const Settings<float>& settings) {
  setup_.settings = settings;
  setup_.survey.time_step = setup_.step_at_rest(settings);
  setup_.survey.sound_speed = std::sqrt(settings.stiffness);
  executor_->write_globals(to_numbers<float>(settings), RIADA_WORD(settings));
}

void Engine::let_solids_move() {
  setup_.features.solids = static_cast<int>(setup_.centers.size());
  setup_.solver = make_solver(setup_.method, setup_.features);
}

void Engine::steer(std::size_t solid, const Vector& velocity, const Vector& angular_velocity) {
  let_solids_move();
  std::vector<float> rows = executor_->read_rows();
  Mover<float>& mover = mover_in(rows, solid);
  const Vec<float, 3> spin = narrow(radians_per_degree * point_of(angular_velocity));
  mover.push(narrow(point_of(velocity)) - mover.velocity, spin - mover.spin);
  executor_->write_rows(rows);
}

std::vector<Pose> Engine::poses() {
  std::vector<Pose> poses;
  std::vector<float> rows =
      setup_.features.solids > 0 ? executor_->read_rows() : std::vector<float>();
  for (std::size_t k = 0; k < setup_.centers.size(); ++k) {
    const Vector& drawn = setup_.centers[k];
    poses.push_back(rows.empty() ? Pose{drawn, drawn}
                                 : pose_of(mover_in(rows, k), drawn, setup_.layout.space.origin));
  }
  return poses;
}

void Engine::point(const Pointer<float>& pointer) {
  executor_->write_globals(to_numbers<float>(pointer), RIADA_WORD(pointer));
}

void Engine::advance_to(double time, const std::function<bool()>& go_on) {
  if (!(time >= this->time()) || std::isinf(time)) {
    throw InputError(fmt::format("cannot advance to t = {:g} s from t = {:g} s; give a later time",
                                 time, this->time()));
  }
  Team& team = *setup_.team;
  double since_asked = 0;
  while (this->time() < time) {
    if (remaining_ == 0 || leg_end_ > time) begin_leg(time);
    const Stopwatch watch;
    const int taken = run_leg(budget_, nullptr);
    const double seconds = team.maximum(watch.seconds());
    budget_ = static_cast<int>(std::clamp(taken * seconds_between_questions / seconds, 1.0, 1e5));
    since_asked += seconds;
    if (since_asked < seconds_between_questions / 2) continue;
    since_asked = 0;
    if (go_on && team.any(!go_on())) return;
  }
}

void Engine::take_steps(int steps, Executor::Times* times) {
  while (steps > 0) {
    if (remaining_ == 0) begin_leg(std::numeric_limits<double>::infinity());
    steps -= run_leg(steps, times);
  }
}

std::vector<PassTime> Engine::profile(int steps) {
  Executor::Times times;
  take_steps(steps, &times);
  std::vector<PassTime> passes;
  passes.reserve(times.size());
  for (const auto& [name, seconds] : times) passes.push_back({name, seconds / steps});
  return passes;
}

void Engine::begin_leg(double target) {
  const double now = time();
  const double usual = steps_per_leg * setup_.survey.time_step;
  leg_end_ = target - now < 2 * usual ? target : now + usual;
  remaining_ = static_cast<float>(leg_end_ - now);
}

int Engine::run_leg(int budget, Executor::Times* times) {
  static_assert(RIADA_WORD(clock.budget) == RIADA_WORD(clock.remaining) + 1);
  executor_->write_globals(std::array{remaining_, static_cast<float>(budget)},
                           RIADA_WORD(clock.remaining));
  if (times != nullptr)
    executor_->profile(setup_.solver.advance, *times);
  else
    executor_->run(setup_.solver.advance);
  const auto globals = executor_->read_globals();
  const int taken = budget - static_cast<int>(globals[RIADA_WORD(clock.budget)]);
  remaining_ = globals[RIADA_WORD(clock.remaining)];
  steps_ += taken;
  if (setup_.method == Method::dfsph) take_effort(globals);
  if (globals[RIADA_WORD(clock.diverged)] != 0) report_divergence();
  make_room();
  return taken;
}

void Engine::take_effort(const std::array<float, most_globals>& globals) {
  const auto effort = from_numbers<float, Effort<float>>(
      [&](std::size_t k) { return globals[RIADA_WORD(effort) + k]; });
  convergence_.density_iterations += std::llrint(effort.density_rounds);
  convergence_.divergence_iterations += std::llrint(effort.divergence_rounds);
  convergence_.unconverged_solves += std::llrint(effort.failures);
  convergence_.worst_error = std::max<double>(convergence_.worst_error, effort.worst_error);
  executor_->write_globals(to_numbers<float>(Effort<float>{}), RIADA_WORD(effort));
}

std::future<Frame> Engine::frame() {
  executor_->run(setup_.solver.report);
  return std::async(std::launch::deferred,
                    [copy = executor_->read_particles(), layout = setup_.layout, now = time(),
                     poses = poses(), several = setup_.features.several]() mutable {
                      return frame_of(copy.get(), layout, now, std::move(poses), several);
                    });
}

Teamwork Engine::teamwork() const { return rank_->teamwork(); }

void Engine::report_divergence() {
  const Frame last = frame().get();
  struct Suspect {
    float density;
    Vector place;
  };
  const auto calmer = [](float a, float b) { return !std::isnan(a) && !(a >= b); };
  const auto densest = std::ranges::max_element(last.densities, calmer);
  std::vector<Suspect> own;
  if (!last.ids.empty()) own = {{*densest, last.positions[densest - last.densities.begin()]}};
  const Vector place = std::ranges::max(setup_.team->join(own), calmer, &Suspect::density).place;
  throw Divergence(fmt::format(
      "the fluid diverged at t = {:g} s, near [{:g}]; {}", time(),
      fmt::join(place.begin(), place.begin() + setup_.layout.dimensions, ", "),
      setup_.settings.time_step > 0    ? "shorten solver.time_step, or leave it out"
      : setup_.method == Method::dfsph ? "look there for fluid that solids squeeze"
                                       : "raise solver.sound_speed or solver.stiffness, "
                                         "and look there for fluid that solids squeeze"));
}

}  // namespace riada
