#pragma once

#include "io/checkpoint.hpp"
#include "simulation/setup.hpp"

namespace riada {

class RankExecutor;

/// A solver on an executor, and the time that it has reached. Of several ranks, all make the same
/// calls, and each gets its own particles.
class Engine {
 public:
  Engine(Setup setup, int threads);

  /// As Simulation's.
  void advance_to(double time, const std::function<bool()>& go_on = {});
  std::vector<PassTime> profile(int steps);
  std::future<Frame> frame();
  std::vector<Pose> poses();

  /// From the next step on. The spacing must stay, and the radius must not grow.
  void change(const Settings<float>& settings);
  void steer(std::size_t solid, const Vector& velocity, const Vector& angular_velocity);
  void point(const Pointer<float>& pointer);

  /// Takes exactly so many steps. Given `times`, it runs them pass by pass and adds up the seconds.
  void take_steps(int steps, Executor::Times* times = nullptr);

  /// Finds the densities and pressures anew, as the last step would have with the present settings.
  void settle();

  /// All that is needed to go on. snapshot.cpp has these three.
  Tensors snapshot();
  void restore(const Tensors& snapshot);
  [[nodiscard]] Sharing sharing() const;

  /// Only for several ranks.
  [[nodiscard]] Teamwork teamwork() const;

  [[nodiscard]] double time() const { return leg_end_ - remaining_; }
  [[nodiscard]] std::uint64_t steps() const { return steps_; }
  [[nodiscard]] const Convergence& convergence() const { return convergence_; }
  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] Executor& executor() { return *executor_; }

 private:
  [[nodiscard]] bool has_memory_for(std::size_t capacity) const;
  void reserve(std::size_t capacity);
  void make_room();
  void let_solids_move();
  void begin_leg(double target);
  int run_leg(int budget, Executor::Times* times);
  void take_effort(const std::array<float, most_globals>& globals);
  [[noreturn]] void report_divergence();

  Setup setup_;  ///< Its particles have gone to the executor.
  std::unique_ptr<Executor> executor_;
  RankExecutor* rank_;  ///< The same, if there are several ranks.
  std::size_t capacity_ = 0;
  double leg_end_ = 0;
  float remaining_ = 0;
  std::uint64_t steps_ = 0;
  int budget_ = 1;  ///< The steps that take about a tenth of a second.
  Convergence convergence_;
};

}  // namespace riada
