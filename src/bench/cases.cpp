#include "bench/cases.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "cli/stopwatch.hpp"
#include "simulation/engine.hpp"

namespace riada::bench {
namespace {

constexpr int profiled_steps = 10;

/// The rate of marin's steps between two times, at the usual support of other engines.
Result step_rate(double spacing, double from, double to, const std::string& index,
                 const Options& options) {
  const Scene scene =
      load_scene("marin", settings_of({fmt::format("spacing={}", spacing), "solver.support=2.6",
                                       "solver.neighbors=" + index},
                                      options));
  const Device before = find_device(options.run.backend);
  Simulation simulation(scene, options.run);
  simulation.advance_to(from);
  const std::uint64_t earlier = simulation.steps();
  const Stopwatch watch;
  simulation.advance_to(to);
  const double seconds = watch.seconds();

  const auto particles = static_cast<double>(simulation.survey().fluid_particles);
  const auto steps = static_cast<double>(simulation.steps() - earlier);
  Result result{{{"million particle-steps a second", particles * steps / seconds / 1e6},
                 {"particles", particles},
                 {"steps", steps}},
                {},
                {}};
  if (before.backend == Backend::cuda) {
    const auto taken =
        static_cast<double>(before.free_bytes - find_device(before.backend).free_bytes);
    result.figures.push_back({"bytes a particle", taken / particles});
  }
  result.passes = simulation.profile(profiled_steps);
  if (simulation.census().particles_lost > 0) result.fault = "particles were lost";
  return result;
}

Particles jittered(const Setup& setup, bool shuffled) {
  std::mt19937 random(1);
  std::vector<std::uint32_t> order(setup.particles.size());
  std::iota(order.begin(), order.end(), 0);
  if (shuffled) std::shuffle(order.begin(), order.end(), random);
  std::uniform_real_distribution<float> jitter(-0.25f, 0.25f);
  Particles moved = setup.particles;
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t r = 0; r < moved.records.size(); ++r)
      moved.records[r][i] = setup.particles.records[r][order[i]];
    Record shift;
    for (int axis = 0; axis < 3; ++axis) shift.set_number(axis, jitter(random));
    setup.layout.space.move(moved.records[low_record][i], moved.records[high_record][i], shift);
  }
  return moved;
}

/// A jittered lattice as a fluid in its box. The time includes the first sort, of the order given.
Result classic_step(int side, bool shuffled, const std::string& index, const Options& options) {
  constexpr int steps = 100;
  const std::string text = fmt::format(
      "spacing = 1\nduration = 1\nsolver = {{ method = 'classic', support = 2, neighbors = '{1}' "
      "}}\n"
      "[[fluid]]\nbox = {{ min = [0, 0, 0], max = [{0}, {0}, {0}] }}\n"
      "[[solid]]\nbox = {{ min = [0, 0, 0], max = [{0}, {0}, {0}] }}\ncontainer = true\n",
      side, index);
  Setup setup = prepare(parse_scene(text, "cloud", options.settings), options.run.backend);
  Particles cloud = jittered(setup, shuffled);
  Engine engine(std::move(setup), options.run.threads);
  engine.executor().write_particles(std::move(cloud));
  const Stopwatch watch;
  engine.executor().run(engine.setup().solver.start);
  engine.take_steps(steps);
  Result result{{{"ms a step", 1e3 * watch.seconds() / steps}, {"particles", std::pow(side, 3)}},
                engine.profile(profiled_steps),
                {}};
  for (const Vector& position : engine.frame().get().positions) {
    if (!std::all_of(position.begin(), position.end(), [&](double x) { return x > 0 && x < side; }))
      result.fault = "particles left the box";
  }
  return result;
}

}  // namespace

std::vector<std::string> settings_of(std::vector<std::string> own, const Options& options) {
  own.insert(own.end(), options.settings.begin(), options.settings.end());
  return own;
}

std::vector<Case> cases() {
  using std::bind_front;
  return {
      {"marin", "all 6 s at 1 cm", false, bind_front(solve_marin, 0.01)},
      {"marin_coarse", "all 6 s at 2 cm", false, bind_front(solve_marin, 0.02)},
      {"calm", "marin at 5 mm, 0 to 0.02 s", false, bind_front(step_rate, 0.005, 0, 0.02, "auto")},
      {"calm_hash", "the same on the hash", false, bind_front(step_rate, 0.005, 0, 0.02, "hash")},
      {"violent", "marin at 5 mm, 1 to 1.1 s", false, bind_front(step_rate, 0.005, 1, 1.1, "auto")},
      {"calm_coarse", "marin at 2 cm, 0 to 0.02 s", true,
       bind_front(step_rate, 0.02, 0, 0.02, "auto")},
      {"calm_coarse_hash", "the same on the hash", true,
       bind_front(step_rate, 0.02, 0, 0.02, "hash")},
      {"cloud", "the classic step for 100³ points", true,
       bind_front(classic_step, 100, false, "auto")},
      {"cloud_shuffled", "the same in random order", false,
       bind_front(classic_step, 100, true, "auto")},
      {"cloud_hash", "the same on the hash", false, bind_front(classic_step, 100, false, "hash")},
      {"big_cloud", "the classic step for 216³ points", false,
       bind_front(classic_step, 216, false, "auto")},
      {"big_cloud_shuffled", "the same in random order", false,
       bind_front(classic_step, 216, true, "auto")},
  };
}

}  // namespace riada::bench
