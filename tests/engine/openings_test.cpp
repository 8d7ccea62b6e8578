// Fluid that comes and goes, and fluid without a surface.
#include <set>

#include "helpers.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Emitters);
ON_EACH_BACKEND(DuctFlow);

const std::string nozzle = R"(
spacing = 0.01
duration = 0.5
emitter = [{ rectangle = { center = [0, 0, 0], size = [0.1, 0.1] }, direction = [1, 0, 0], speed = 1 }]
)";

TEST_P(DuctFlow, FromANozzleFillsAnEmptySceneAtItsRate) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    Simulation simulation = start(nozzle, {"solver.method=" + method});
    EXPECT_TRUE(simulation.frame().get().ids.empty());
    simulation.advance_to(0.5);
    const Frame frame = simulation.frame().get();
    EXPECT_NEAR(frame.ids.size(), 5000, 100);
    EXPECT_EQ(std::set(frame.ids.begin(), frame.ids.end()).size(), frame.ids.size());
    for (std::size_t i = 0; i < frame.ids.size(); ++i) {
      const std::uint64_t layer = frame.ids[i] / 100;  // Its id tells when it left the nozzle.
      ASSERT_NEAR(frame.positions[i][0], 0.5 - 0.01 * static_cast<double>(layer), 0.04) << method;
    }
    EXPECT_NEAR(mean_velocity(frame)[0], 1, 0.02);
    EXPECT_EQ(simulation.census().particles_emitted, frame.ids.size());
  }
}

TEST_P(Emitters, KeepToTheirTimesAndTables) {
  Simulation simulation = start(R"(
spacing = 0.01
duration = 1
gravity = [0, 0, 0]
emitter = [{ disc = { center = [0, 0, 0], radius = 0.033 }, direction = [1, 2, 2], speed = 2, start = 0.05, stop = 0.15 },
           { rectangle = { center = [1, 0, 0], size = [0.025, 0.04] }, direction = [0, 0, 1], speed = { time = [0, 0.2], speed = [2, 1] } }]
)");
  simulation.advance_to(0.2);
  EXPECT_NEAR(simulation.census().fluid_particles, 3.1416 * 3.3 * 3.3 * 20 + 10 * 30, 45);
}

TEST_P(Emitters, AndSinksAccountForEveryParticle) {
  Simulation simulation =
      start(nozzle + "sink = [{ box = { min = [0.1, -1, -1], max = [0.2, 1, 1] } }]");
  simulation.advance_to(0.3);
  const Census census = simulation.census();
  EXPECT_NEAR(census.fluid_particles, 1000, 100);
  EXPECT_NEAR(census.particles_emitted, 3000, 100);
  EXPECT_EQ(census.fluid_particles + census.particles_removed, census.particles_emitted);
  EXPECT_EQ(census.particles_lost, 0);
}

TEST_BOTH(DuctFlow, FromAnInletBecomesPoiseuilles) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.005
duration = 1
gravity = [0, 0]
materials.water.kinematic_viscosity = 2e-3
fluid = [{ box = { min = [0, 0], max = [0.5, 0.1] } }]
solid = [{ box = { min = [0, 0], max = [0.5, 0.1] }, container = true }]
emitter = [{ rectangle = { center = [0, 0.05], size = 0.1 }, direction = [1, 0], speed = { time = [0, 0.5, 1], speed = [0, 0.2, 0.2] } }]
outlet = [{ rectangle = { center = [0.5, 0.05], size = 0.1 }, direction = [1, 0] }]
probe = [{ name = "v", type = "velocity", at = [0.3, 0.05] },
         { name = "up", type = "pressure", at = [0.2, 0.05] }, { name = "down", type = "pressure", at = [0.4, 0.05] }]
)");
  const std::vector<double> means = mean_probes(simulation, 3, 5);
  EXPECT_NEAR(means[0], 0.3, 0.01);
  EXPECT_NEAR(means[2] - means[3], 96, 8);
  EXPECT_NEAR(simulation.census().fluid_particles, 1950, 50);
}

TEST_BOTH(DuctFlow, InAnOpenChannelKeepsTheOutletsLevel) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0], max = [1, 0.2] }, velocity = [0.4, 0] }]
solid = [{ box = { min = [0, 0], max = [1, 0.4] }, container = true, wall = "free-slip" }]
emitter = [{ rectangle = { center = [0, 0.1], size = 0.2 }, direction = [1, 0], speed = 0.4 }]
outlet = [{ rectangle = { center = [1, 0.2], size = 0.4 }, direction = [1, 0], level = 0.2 }]
probe = [{ name = "level", at = [0.5, 0] }, { name = "v", type = "velocity", at = [0.5, 0.1] }]
)");
  const std::vector<double> means = mean_probes(simulation, 4, 8);
  EXPECT_NEAR(means[0], 0.2, 0.01);
  EXPECT_NEAR(means[1], 0.4, 0.04);
  EXPECT_EQ(simulation.census().particles_lost, 0);
}

TEST_BOTH(DuctFlow, UnderASlidingLidIsGhias) {
  Simulation simulation = start_example("cavity_2d");
  const std::vector<double> means = mean_probes(simulation, 10, 15);
  EXPECT_NEAR(means[0], -0.2058, 0.01);
  EXPECT_NEAR(means[1], 0.0545, 0.01);
}

TEST_BOTH(DuctFlow, OfVorticesDecaysAsTaylorAndGreenFound) {
  Simulation simulation = start_example("taylor_green_2d");
  for (int k = 0; k <= 40; ++k) {
    simulation.advance_to(0.025 * k);
    EXPECT_NEAR(top_speed(simulation.frame().get()) / std::exp(-0.0197392 * k), 1, 0.05) << k;
  }
}

TEST_BOTH(DuctFlow, ThatAGateLetsOutOfAFullChamberIsADamBreak) {
  const std::string chamber = R"(
dimensions = 2
spacing = 0.01
duration = 2
materials.water.kinematic_viscosity = 1e-3
fluid = [{ box = { min = [0, 0], max = [0.1, 0.2] } }]
solid = [{ box = { min = [0, 0], max = [0.4, 0.2] }, container = true },
         { box = { min = [0.1, 0], max = [0.12, 0.2] } }]
)";
  for (const bool steered : {false, true}) {
    Simulation simulation =
        start(chamber, {steered ? "solid.1.name=gate" : "solid.1.velocity=[0,1]"});
    if (steered) simulation.steer("gate", {0, 1, 0});
    simulation.advance_to(3);
    const Frame frame = simulation.frame().get();
    for (const Vector& position : frame.positions) ASSERT_LT(position[1], 0.06) << steered;
  }
}

TEST(Formulas, AreRefusedByName) {
  const auto with = [](const std::string& velocity) {
    return [=] {
      survey(load_scene("taylor_green_2d", {"fluid.0.velocity=" + velocity}), {Backend::cpu});
    };
  };
  EXPECT_THAT(with("['sin(t)', 0]"), throws("fluid.0.velocity.0 is no formula in x, y and z"));
  EXPECT_THAT(with("['0,5 * x', 0]"), throws("decimal point"));
  EXPECT_THAT(with("[0, 'sqrt(x - 0.5)']"), throws("nan m/s at [0.005, 0.005, 0]"));
}

TEST_BOTH(DuctFlow, OfWavesEndsInAnAbsorber) {
  const auto left_over = [&](const std::string& more) {
    Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0], max = [1.5, 0.15] } }, { box = { min = [0, 0.15], max = [0.3, 0.19] } }]
solid = [{ box = { min = [0, 0], max = [1.5, 0.4] }, container = true, wall = "free-slip" }]
probe = [{ name = "level", at = [0.05, 0] }]
)" + more);
    double highest = 0;
    for (int k = 0; k < 60; ++k) {
      simulation.advance_to(1.5 + 0.03 * k);
      highest = std::max(highest, simulation.read_probes()[0]);
    }
    return highest - 0.158;
  };
  EXPECT_LT(left_over("absorber = [{ box = { min = [0.6, 0], max = [1.5, 0.4] } }]"),
            0.3 * left_over(""));
}

}  // namespace
}  // namespace riada
