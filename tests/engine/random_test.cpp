// Scenes that nothing was tuned on. RIADA_SEEDS="100 400" draws those from 100 to 399 instead.
#include <sstream>

#include "helpers.hpp"
#include "random_scene.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(RandomFlow);

constexpr int steps_at_rest = 500;  // The most that a run would take if its step never shrank.
constexpr int looks = 10;

void expect_sound(Simulation simulation, const RandomScene& scene) {
  const double end = std::min(scene.duration(), steps_at_rest * simulation.survey().time_step);
  for (int look = 1; look <= looks; ++look) {
    const double time = end * look / looks;
    simulation.advance_to(time, [&] { return simulation.steps() < 10 * steps_at_rest; });
    ASSERT_EQ(simulation.time(), time) << "it hangs";
    const Frame frame = simulation.frame().get();
    // An impact throws single particles at a few times its speed.
    ASSERT_LT(top_speed(frame) / scene.speed(), 5) << "the fluid blows up by t = " << time;
    for (const Pose& pose : frame.poses) {
      ASSERT_LT(length(point_of(pose.velocity)) / scene.speed(), 3)
          << "a body blows up by t = " << time;
      ASSERT_TRUE(scene.holds(pose.center)) << "a body leaves the tank by t = " << time;
    }
  }
  const Census census = simulation.census();
  EXPECT_EQ(census.particles_lost, 0) << "it leaks";
  EXPECT_EQ(census.fluid_particles + census.particles_removed,
            simulation.survey().fluid_particles + census.particles_emitted);
}

TEST_BOTH(RandomFlow, NeverLeaksBlowsUpOrHangs) {
  unsigned first = 0;
  unsigned last = 24;
  if (const char* seeds = std::getenv("RIADA_SEEDS")) std::istringstream(seeds) >> first >> last;
  for (unsigned seed = first; seed < last; ++seed) {
    const RandomScene scene(seed);
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, scene.text()));
    EXPECT_NO_THROW(expect_sound(start(scene.text(), {}, 1), scene));
  }
}

TEST_P(RandomFlow, OfWaterBesideAThickLiquidThatIsDrivenStaysCalm) {
  const RandomScene scene(80);
  expect_sound(start(scene.text(), {}, 1), scene);
}

TEST_P(RandomFlow, OfAThickLiquidIsNotHurriedByShortSteps) {
  const RandomScene scene(475);
  expect_sound(start(scene.text(), {"solver.method=dfsph"}, 1), scene);
}

}  // namespace
}  // namespace riada
