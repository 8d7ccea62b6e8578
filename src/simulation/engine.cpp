#include "simulation/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "backends/backends.hpp"
#include "program/stopwatch.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// The device counts down a leg in a float, which stays exact enough for so many steps.
constexpr double steps_per_leg = 2048;
constexpr double seconds_between_questions = 0.1;

Frame frame_of(const Particles& particles, const Space& space, double time) {
  const std::size_t count = particles.size();
  Frame frame{time,
              std::vector<std::uint32_t>(count),
              std::vector<Vector>(count),
              std::vector<std::array<float, 3>>(count),
              std::vector<float>(count),
              std::vector<float>(count),
              {}};
  for (std::size_t i = 0; i < count; ++i) {
    frame.ids[i] = particles.id(i);
    frame.positions[i] = particles.position(space, i);
    for (int a = 0; a < 3; ++a)
      frame.velocities[i][a] = particles.number(Velocity<float, 3>::info, i, a);
    frame.densities[i] = particles.number(Density<float, 3>::info, i);
    frame.pressures[i] = particles.number(Pressure<float, 3>::info, i);
  }
  return frame;
}

}  // namespace

Engine::Engine(Setup setup, int threads)
    : setup_(std::move(setup)),
      executor_(make_executor(setup_.survey.device.backend, setup_.layout, threads)) {
  executor_->write_particles(std::exchange(setup_.particles, {}));
  change(setup_.settings);
  executor_->run(setup_.solver.start);
}

void Engine::change(const Settings<float>& settings) {
  setup_.settings = settings;
  executor_->write_globals(to_numbers<float>(settings), RIADA_WORD(settings));
}

void Engine::point(const Pointer<float>& pointer) {
  executor_->write_globals(to_numbers<float>(pointer), RIADA_WORD(pointer));
}

void Engine::advance_to(double time, const std::function<bool()>& go_on) {
  if (!(time >= this->time()) || std::isinf(time)) {
    throw InputError(fmt::format("cannot advance to t = {:g} s from t = {:g} s; give a later time",
                                 time, this->time()));
  }
  Stopwatch since_asked;
  while (this->time() < time) {
    if (remaining_ == 0 || leg_end_ > time) begin_leg(time);
    const Stopwatch watch;
    const int taken = run_leg(budget_, nullptr);
    budget_ =
        static_cast<int>(std::clamp(taken * seconds_between_questions / watch.seconds(), 1.0, 1e5));
    if (since_asked.seconds() < seconds_between_questions / 2) continue;
    since_asked = {};
    if (go_on && !go_on()) return;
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
  if (globals[RIADA_WORD(clock.diverged)] != 0) report_divergence();
  return taken;
}

std::future<Frame> Engine::frame() {
  executor_->run(setup_.solver.report);
  return std::async(std::launch::deferred,
                    [copy = executor_->read_particles(), space = setup_.layout.space,
                     now = time()]() mutable { return frame_of(copy.get(), space, now); });
}

void Engine::report_divergence() {
  const Frame last = frame().get();
  const auto calmer = [](float a, float b) { return !std::isnan(a) && !(a >= b); };
  const auto densest = std::max_element(last.densities.begin(), last.densities.end(), calmer);
  const Vector& place = last.positions[densest - last.densities.begin()];
  throw RunError(
      fmt::format("the fluid diverged at t = {:g} s, near [{:g}]; {}", time(),
                  fmt::join(place.begin(), place.begin() + setup_.layout.dimensions, ", "),
                  setup_.settings.time_step > 0 ? "shorten solver.time_step, or leave it out"
                                                : "raise solver.sound_speed or solver.stiffness, "
                                                  "and look there for fluid that solids squeeze"));
}

}  // namespace riada
