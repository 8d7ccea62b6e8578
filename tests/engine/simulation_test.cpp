#include <future>

#include "helpers.hpp"
#include "simulation/engine.hpp"

namespace riada {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ON_EACH_BACKEND(Simulations);

const std::string splash = R"(
spacing = 0.02
duration = 1
fluid = [{ box = { min = [0, 0, 0], max = [0.3, 0.2, 0.3] }, velocity = [1, 0, 0] }]
solid = [{ name = "tank", box = { min = [0, 0, 0], max = [0.5, 0.2, 0.5] }, container = true },
         { sphere = { center = [0.38, 0.1, 0], radius = 0.06 } }]
)";

Survey survey_of(const std::string& text, const std::vector<std::string>& settings = {}) {
  return survey(parse_scene(text, "test", settings), {Backend::cpu});
}

TEST_P(Simulations, GiveTheSameBitsOnAnyThreadsAndAtOnce) {
  for (const std::string setting :
       {"solver.method=wcsph", "solver.method=classic", "solver.neighbors=hash"}) {
    const auto hash = [&, backend = GetParam()](int threads) {
      Simulation simulation(parse_scene(splash, "test", {setting}), {backend, threads});
      simulation.advance_to(0.04);
      return simulation.census().state_hash;
    };
    const std::uint64_t alone = hash(1);
    auto other = std::async(std::launch::async, hash, 5);
    EXPECT_EQ(hash(2), alone);
    EXPECT_EQ(other.get(), alone);
  }
}

TEST_P(Simulations, GoOnAfterAPauseOrAReadingAsIfUnbroken) {
  Simulation unbroken = start(splash);
  unbroken.advance_to(0.1);
  Simulation paused = start(splash, {"probe=[{name='h',at=[0.1,0.1,0]}]"});
  while (paused.time() < 0.1) {
    paused.advance_to(0.1, [] { return false; });
    paused.read_probes();
    paused.frame();
  }
  EXPECT_EQ(paused.time(), 0.1);
  EXPECT_EQ(paused.census().state_hash, unbroken.census().state_hash);
}

TEST_P(Simulations, KeepAFixedStep) {
  Simulation simulation = start(splash, {"solver.time_step=1e-4"});
  simulation.advance_to(0.003);
  EXPECT_EQ(simulation.steps(), 30);
  simulation.advance_to(0.00325);
  EXPECT_EQ(simulation.steps(), 33);
}

TEST_P(Simulations, ConserveMomentumWithoutWalls) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    Simulation simulation = start(R"(
spacing = 0.01
duration = 1
gravity = [0, 0, 0]
fluid = [{ box = { min = [0, 0, 0], max = [0.1, 0.1, 0.1] }, velocity = [1, 0, 0.2] },
         { sphere = { center = [0.16, 0.07, 0.03], radius = 0.05 }, velocity = [-1, 0.3, 0] }]
)",
                                  {"solver.method=" + method});
    const Point before = mean_velocity(simulation.frame().get());
    simulation.advance_to(0.04);
    const Frame frame = simulation.frame().get();
    EXPECT_LT(length(mean_velocity(frame) - before), 1e-6);
    const auto slowed = [](const auto& velocity) { return abs(velocity[0]) < 0.7; };
    EXPECT_GT(std::count_if(frame.velocities.begin(), frame.velocities.end(), slowed), 300);
  }
}

TEST_P(Simulations, StayFiniteWithTwoParticlesAtOneSpot) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    auto setup = prepare(parse_scene(splash, "test", {"solver.method=" + method}), GetParam());
    for (const int record : {low_record, high_record}) {
      std::copy_n(setup.particles.records[record][700].words.begin(), 3,
                  setup.particles.records[record][701].words.begin());
    }
    Engine engine(std::move(setup), 0);
    engine.advance_to(0.02);
    EXPECT_LT(top_speed(engine.frame().get()), 10);
  }
}

TEST_BOTH(Simulations, FillAnOverlapOnceAndSaySo) {
  const Simulation twice = start(splash, {"fluid.1={box={min=[0,0,0],max=[0.3,0.2,0.3]}}"});
  EXPECT_EQ(twice.survey().fluid_particles, 15 * 10 * 15);
  EXPECT_THAT(twice.survey().warnings,
              ElementsAre(HasSubstr("2250 particles of this fluid lie in an earlier block")));
}

TEST_BOTH(Simulations, WithTooLongAStepAreRefusedOrNameTimePlaceAndRemedy) {
  const double stable = survey_of(splash, first_settings).time_step;
  EXPECT_THAT([&] { start(splash, {fmt::format("solver.time_step={}", 100 * stable)}); },
              throws("100 times the stable one; write"));

  // The step suits the scene as it begins, and not this impact.
  Simulation simulation = start(splash, {fmt::format("solver.time_step={}", stable)});
  Parameters heavier = simulation.parameters();
  heavier.gravity[2] = -1e5;
  simulation.change(heavier);
  EXPECT_THAT([&] { simulation.advance_to(1); },
              testing::ThrowsMessage<RunError>(
                  testing::ContainsRegex("diverged at t = [0-9.]+ s, near \\[[0-9.].*time_step")));
}

TEST_BOTH(Simulations, FallForEverInFlatMemory) {
  Simulation simulation = start(
      "spacing = 1\nduration = 1\nfluid = [{ box = { min = [0, 0, 0], max = [4, 4, 4] } "
      "}]");
  EXPECT_EQ(simulation.survey().index, IndexKind::hash);
  simulation.advance_to(1);
  const std::size_t memory = simulation.census().peak_memory_bytes;
  simulation.advance_to(12);
  EXPECT_EQ(simulation.census().peak_memory_bytes, memory);
  const Frame frame = simulation.frame().get();
  // In a leapfrog the velocities are half a step behind.
  EXPECT_NEAR(mean_velocity(frame)[2], -9.81 * (12 - simulation.survey().time_step / 2), 0.01);
  double height = 0;
  for (const Vector& position : frame.positions) height += position[2] / 64;
  EXPECT_NEAR(height, 2 - 9.81 * 72, 0.01);
}

TEST_BOTH(Simulations, KeepTheirNeighboursOutsideTheDomain) {
  const auto collide = [](const std::vector<std::string>& settings, std::size_t outside) {
    Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 1
gravity = [0, 0]
fluid = [{ box = { min = [0, 0], max = [0.1, 0.1] }, velocity = [1, -3] },
         { box = { min = [0.2, 0], max = [0.3, 0.1] }, velocity = [-1, -3] }]
)",
                                  settings);
    simulation.advance_to(0.07);
    EXPECT_EQ(simulation.census().particles_outside, outside);
    const Frame frame = simulation.frame().get();
    std::vector<Point> positions(200);
    for (std::size_t i = 0; i < frame.ids.size(); ++i)
      positions.at(frame.ids[i]) = point_of(frame.positions[i]);
    return positions;
  };
  const std::vector<Point> clamped =
      collide({"domain={min=[0,0],max=[0.3,0.1]}", "solver.neighbors=grid"}, 200);
  const std::vector<Point> free = collide({}, 0);
  for (std::size_t i = 0; i < free.size(); ++i) EXPECT_LT(length(clamped[i] - free[i]), 1e-5);
}

TEST_BOTH(Simulations, TakeMemoryByTheFluidAndNotTheDomain) {
  const std::string speck = R"(spacing = 1e-4
duration = 1
domain = { min = [0, 0, 0], max = [100, 100, 100] }
fluid = [{ box = { min = [0, 0, 0], max = [0.005, 0.005, 0.005] } }]
)";
  Simulation simulation = start(speck);
  simulation.advance_to(simulation.survey().time_step);
  EXPECT_EQ(simulation.census().fluid_particles, 125000);
  const int each = first_settings.empty() ? 700 : 1000;  // dfsph has 12 records, and wcsph 5.
  EXPECT_LT(simulation.census().peak_memory_bytes, 125000 * each);
  EXPECT_THAT([&] { start(speck, {"fluid.0.box.max=[1,1,1]"}); },
              throws("test:1: 1000000000000 particles need "));
}

TEST(Surveys, FillEachShapeByItsVolume) {
  const auto count = [](const std::string& shape) {
    return static_cast<double>(
        survey_of("spacing = 0.01\nduration = 1\nfluid = [{" + shape + "}]").fluid_particles);
  };
  EXPECT_EQ(count("box = { min = [0.3, -7, 0], max = [0.4, -6.9, 0.1] }"), 1000);
  EXPECT_NEAR(count("sphere = { center = [1, 2, 3], radius = 0.2 }"), 33510, 200);
  EXPECT_NEAR(count("cylinder = { from = [0, 0, 0], to = [21.3, 29.1, 60], radius = 0.03 }"),
              pi * 9 * 7000, 1000);
}

TEST(Surveys, TrimFluidToItsContainer) {
  const std::string wide = "fluid.0.box.max=[0.3,0.4,0.3]";
  EXPECT_THAT(survey_of(splash, {wide}).warnings,
              ElementsAre(HasSubstr("2250 particles of this fluid start outside")));
  const Survey trimmed =
      survey_of(splash, {"fluid.0.box.max=[0.3,1e3,0.3]", "fluid.0.within=tank"});
  EXPECT_EQ(trimmed.fluid_particles, 2250);
  EXPECT_EQ(trimmed.index, IndexKind::grid);
}

TEST(Surveys, EncloseAWideEmitter) {
  const Survey found = survey_of(R"(
spacing = 0.01
duration = 1
emitter = [{ rectangle = { center = [0, 0, 0], size = [1, 0.04] }, direction = [1, 0, 0], speed = 1 }]
)");
  EXPECT_NEAR(found.bounds.min[1], -0.5, 1e-9);
  EXPECT_NEAR(found.bounds.max[1], 0.5, 1e-9);
  EXPECT_NEAR(found.bounds.max[2], 0.02, 1e-9);
}

TEST(Surveys, CountAllFieldsInTheFirstCheckOfMemory) {
  const auto bytes_with = [](const std::string& setting) {
    try {
      survey_of(splash, {"spacing=1e-5", setting});
    } catch (const InputError& error) {
      const std::string message = error.what();
      return std::stod(message.substr(message.find("need ") + 5));
    }
    return 0.0;
  };
  const double plain = bytes_with("duration=1");
  EXPECT_GT(bytes_with("materials.water.surface_tension=0.07"), 1.3 * plain);
  EXPECT_GT(bytes_with("materials.water.kinematic_viscosity=1"), 1.3 * plain);
}

TEST(Surveys, SolveForViscosityOnlyIfAFixedStepNeedsThat) {
  const auto staged = [](const std::string& step) {
    const std::vector<std::string> settings{"materials.water.kinematic_viscosity=10", step};
    return prepare(parse_scene(splash, "test", settings), Backend::cpu).features.staged;
  };
  EXPECT_TRUE(staged("solver.time_step=1e-4"));
  EXPECT_FALSE(staged("solver.time_step=1e-6"));
}

TEST(Surveys, RefuseWhatCannotRun) {
  const auto with = [](const std::string& setting) {
    return [=] { survey_of(splash, {setting}); };
  };
  EXPECT_THAT(with("solid.0.container=false"),
              throws("test:4: this fluid lies wholly inside a solid"));
  EXPECT_THAT(with("spacing=1"), throws("test:4: this fluid holds no particle"));
  EXPECT_THAT(with("domain={min=[0,0,0],max=[1,0.06,1],periodic=[false,true,false]}"),
              throws("less than twice the interaction radius"));
  EXPECT_THAT(with("solid.0.box.max=[1e6,1,1]"), throws("more than the limit of 500000 spacings"));
}

}  // namespace
}  // namespace riada
