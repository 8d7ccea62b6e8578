#include "bench/cases.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "program/stopwatch.hpp"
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

/// A block of fluid in a corner of its tank.
std::string tank(std::string_view head, std::string_view fluid, std::string_view tank) {
  const std::string_view zero = head.starts_with("dimensions = 2") ? "0, 0" : "0, 0, 0";
  return fmt::format(
      "{0}\n[[fluid]]\nbox = {{ min = [{1}], max = [{2}] }}\n[[solid]]\nbox = {{ min = [{1}], max "
      "= [{3}] }}\ncontainer = true\n",
      head, zero, fluid, tank);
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
  const std::string size = fmt::format("{0}, {0}, {0}", side);
  const std::string text =
      tank("spacing = 1\nduration = 1\n[solver]\nmethod = 'classic'\nsupport = 2\nneighbors = '" +
               index + "'",
           size, size);
  Setup setup = prepare(parse_scene(text, "cloud", options.settings), options.run.backend);
  Particles cloud = jittered(setup, shuffled);
  Engine engine(std::move(setup), options.run.threads);
  engine.take_steps(1);  // Compiles the kernels.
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

/// A whole run at default settings, for shapes of scene that marin does not stand for.
Result run_scene(const Scene& scene, const Options& options) {
  const Stopwatch starting;
  Simulation simulation(scene, options.run);
  simulation.advance_to(simulation.survey().time_step);  // Compiles the kernels.
  const double start = starting.seconds();
  const Stopwatch watch;
  simulation.advance_to(scene.duration);
  const double seconds = watch.seconds();
  const auto particles = static_cast<double>(simulation.census().fluid_particles);
  const auto steps = static_cast<double>(simulation.steps());
  Result result{{{"simulated seconds a second", scene.duration / seconds},
                 {"million particle-steps a second", particles * steps / seconds / 1e6},
                 {"particles", particles},
                 {"seconds to start", start},
                 {"seconds", seconds},
                 {"steps", steps}},
                {},
                {}};
  if (const Convergence solves = simulation.convergence(); solves.density_iterations > 0) {
    result.figures.push_back(
        {"density iterations a step", static_cast<double>(solves.density_iterations) / steps});
    result.figures.push_back({"divergence iterations a step",
                              static_cast<double>(solves.divergence_iterations) / steps});
    if (solves.unconverged_solves > 0) result.fault = "a solve did not converge";
  }
  result.passes = simulation.profile(profiled_steps);
  if (simulation.census().particles_lost > 0) result.fault = "particles were lost";
  return result;
}

Result whole_run(const std::string& text, const Options& options) {
  return run_scene(parse_scene(text, "case", options.settings), options);
}

/// A block of 40 × 57 × 44 particles at 2.5 cm, which starts a fifth too light, as in SPlisHSPlasH.
Result solve_tank(double spacing, const Options& options) {
  const std::string head = fmt::format(
      "spacing = {}\nparticle_volume = 0.8\nduration = 0.4\nsolver.method = 'dfsph'\n"
      "materials.water.kinematic_viscosity = 0.01",
      spacing);
  return whole_run(tank(head, "1, 1.425, 1.1", "4, 1.5, 3") + "wall = 'free-slip'", options);
}

Result example_run(const std::string& name, const std::vector<std::string>& settings,
                   const Options& options) {
  return run_scene(load_scene(name, settings_of(settings, options)), options);
}

const char* const spray = R"(spacing = 0.01
duration = 1
gravity = [0, 0, 0]
fluid = [{ sphere = { center = [-0.5, 0, 0], radius = 0.5 }, velocity = [5, 0, 0] },
         { sphere = { center = [0.5, 0.2, 0], radius = 0.5 }, velocity = [-5, 0, 0] }])";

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
      {"lists", "the neighbours of 100³ points within 2 spacings", true,
       bind_front(find_lists, 100, 2.0, IndexKind::automatic)},
      {"lists_hash", "the same on the hash", true,
       bind_front(find_lists, 100, 2.0, IndexKind::hash)},
      {"wide_lists", "the same within 2.6 spacings", true,
       bind_front(find_lists, 100, 2.6, IndexKind::automatic)},
      {"big_lists", "the neighbours of 216³ points within 2 spacings", false,
       bind_front(find_lists, 216, 2.0, IndexKind::automatic)},
      {"big_wide_lists", "the same within 2.6 spacings", false,
       bind_front(find_lists, 216, 2.6, IndexKind::automatic)},
      {"tank", "dfsph: 100,000 particles collapse for 0.4 s", true, bind_front(solve_tank, 0.025)},
      {"big_tank", "the same with a million", false, bind_front(solve_tank, 0.0116)},
      {"honey", "a thread of honey coils, at 0.5 mm", false,
       bind_front(example_run, "honey", std::vector<std::string>{"spacing=0.0005"})},
      {"drops", "two drops collide, at 0.04 mm", false,
       bind_front(example_run, "drops", std::vector<std::string>{"spacing=0.00004"})},
      {"block", "a 10 m block of a million particles collapses", false,
       bind_front(whole_run, tank("spacing = 0.1\nduration = 5", "10, 10, 10", "28, 14, 14"))},
      {"sheet", "a sheet 3 particles thick", false,
       bind_front(whole_run, tank("spacing = 0.01\nduration = 0.5", "8, 8, 0.03", "9, 9, 0.1"))},
      {"channel", "a channel 10 particles wide and 20,000 long", false,
       bind_front(whole_run,
                  tank("spacing = 0.01\nduration = 0.5", "0.1, 200, 0.1", "0.1, 220, 0.2"))},
      {"spray", "two balls burst in empty space", false, bind_front(whole_run, spray)},
      {"flat", "4 million particles in 2D", false,
       bind_front(whole_run,
                  tank("dimensions = 2\nspacing = 0.005\nduration = 0.1", "10, 10", "30, 15"))},
      {"tiny", "2,000 particles", true,
       bind_front(whole_run,
                  tank("spacing = 0.02\nduration = 2", "0.2, 0.2, 0.4", "0.8, 0.2, 0.6"))},
  };
}

}  // namespace riada::bench
