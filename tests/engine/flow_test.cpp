// Whole flows, against what physics says of them.
#include "helpers.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Flow);

constexpr double g = 9.81;

double highest(const Frame& frame, int axis) {
  return (*std::max_element(frame.positions.begin(), frame.positions.end(),
                            [&](const auto& a, const auto& b) { return a[axis] < b[axis]; }))[axis];
}

void expect_still(Simulation simulation) {
  simulation.advance_to(2);
  const std::vector<double> probes = simulation.read_probes();
  EXPECT_NEAR(probes[0], 1000 * g * 0.1, 0.02 * 1000 * g * 0.1);
  EXPECT_NEAR(probes[1], 0.2, 0.005);
  EXPECT_NEAR(probes[2], 0.2, 0.005);
  EXPECT_LT(top_speed(simulation.frame().get()), 0.02 * std::sqrt(g * 0.2));
}

TEST_BOTH(Flow, InAStillTankStaysStill) {
  expect_still(start(R"(
spacing = 0.01
duration = 2
fluid = [{ box = { min = [0, 0, 0], max = [0.15, 0.12, 0.2] } }]
solid = [{ box = { min = [0, 0, 0], max = [0.15, 0.12, 0.4] }, container = true }]
probe = [{ name = "p", type = "pressure", at = [0.07, 0.06, 0.1] },
         { name = "middle", at = [0.07, 0.06, 0] }, { name = "wall", at = [0, 0.06, 0] }]
)"));
  expect_still(start(R"(
dimensions = 2
spacing = 0.01
duration = 2
fluid = [{ box = { min = [0, 0], max = [0.4, 0.2] } }]
solid = [{ box = { min = [0, 0], max = [0.4, 0.4] }, container = true }]
probe = [{ name = "p", type = "pressure", at = [0.2, 0.1] }, { name = "middle", at = [0.2, 0] }, { name = "wall", at = [0, 0] }]
)"));
}

TEST_BOTH(Flow, OfAnyDepthHasASurface) {
  for (const double depth : {0.131, 0.133, 0.1349, 0.135, 0.137}) {
    Simulation simulation = start(fmt::format(R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{{ box = {{ min = [0, 0], max = [0.3, {}] }} }}]
solid = [{{ box = {{ min = [0, 0], max = [0.3, 0.3] }}, container = true }}]
)",
                                              depth));
    simulation.advance_to(0.5);
    EXPECT_LT(highest(simulation.frame().get(), 1), 0.14) << depth;
  }
}

TEST_P(Flow, AroundADrownedSphereStartsCalmly) {
  Simulation simulation = start(R"(
spacing = 0.01
duration = 0.1
fluid = [{ box = { min = [0, 0, 0], max = [0.5, 0.5, 0.5] } }]
solid = [{ box = { min = [0, 0, 0], max = [0.5, 0.5, 0.7] }, container = true },
         { sphere = { center = [0.25, 0.25, 0.25], radius = 0.1 } }]
)");
  EXPECT_THAT(simulation.survey().warnings,
              testing::ElementsAre(testing::HasSubstr("4224 particles")));
  for (int k = 1; k <= 10; ++k) {
    simulation.advance_to(0.01 * k);
    EXPECT_LT(top_speed(simulation.frame().get()), 0.2);
  }
}

TEST_P(Flow, AroundADrownedSphereOnlyStirsWithDfsph) {
  Simulation simulation = start(R"(
spacing = 0.02
duration = 0.1
solver.method = "dfsph"
fluid = [{ box = { min = [0, 0, 0], max = [0.4, 0.4, 0.5] } }]
solid = [{ box = { min = [0, 0, 0], max = [0.4, 0.4, 0.7] }, container = true },
         { sphere = { center = [0.2, 0.2, 0.24], radius = 0.1 } }]
)");
  EXPECT_THAT(simulation.survey().warnings,
              testing::ElementsAre(testing::HasSubstr("552 particles")));
  for (int k = 1; k <= 10; ++k) {
    simulation.advance_to(0.01 * k);
    EXPECT_LT(top_speed(simulation.frame().get()), 0.2 * std::sqrt(g * 0.5));  // As any tank does.
  }
}

TEST_BOTH(Flow, OfADroppedCubeGainsNoEnergyAtAnyScale) {
  for (const double dx : {0.05, 0.006, 0.002}) {
    Simulation simulation = start(fmt::format(R"(
spacing = {0}
duration = 1
fluid = [{{ box = {{ min = [-{1}, -{1}, {2}], max = [{1}, {1}, {3}] }} }}]
solid = [{{ box = {{ min = [-{2}, -{2}, 0], max = [{2}, {2}, {4}] }}, container = true }}]
)",
                                              dx, 10 * dx, 20 * dx, 40 * dx, 60 * dx));
    for (int k = 1; k <= 40; ++k) {
      simulation.advance_to(0.1 * k * std::sqrt(40 * dx / g));
      const Frame frame = simulation.frame().get();
      double energy = 0;
      for (std::size_t i = 0; i < 8000; ++i)
        energy += g * frame.positions[i][2] + power<2>(length(velocity_of(frame, i))) / 2;
      ASSERT_LT(energy / 8000, 1.02 * g * 30 * dx) << dx << " at " << frame.time;
    }
    EXPECT_EQ(simulation.census().particles_lost, 0);
  }
}

Simulation column(double shift, const std::vector<std::string>& settings = {}) {
  return Flow::start(fmt::format(R"(
dimensions = 2
spacing = 0.005
duration = 1
fluid = [{{ box = {{ min = [{0}, {0}], max = [{1}, {2}] }} }}]
solid = [{{ box = {{ min = [{0}, {0}], max = [{3}, {3}] }}, container = true }}]
)",
                                 shift, shift + 0.15, shift + 0.3, shift + 0.8),
                     settings);
}

TEST_BOTH(Flow, OfADamBreakIsTheSameFarFromTheOrigin) {
  const auto front = [](double shift) {
    Simulation simulation = column(shift);
    simulation.advance_to(0.25);
    return highest(simulation.frame().get(), 0) - shift;
  };
  EXPECT_NEAR(front(1000), front(0), 0.005);
  // Martin and Moyce 1952 measured 3.5 widths by then. A sudden release runs up to a quarter ahead.
  EXPECT_THAT(front(0) / 0.15, testing::AllOf(testing::Gt(3.3), testing::Lt(4.4)));
}

TEST_P(Flow, KeepsItsVolumeThroughASplash) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    Simulation simulation = column(0, {"solver.method=" + method, "solid.0.box.max=[0.3,0.8]",
                                       "materials.water.kinematic_viscosity=3e-4"});
    simulation.advance_to(5);
    const Frame frame = simulation.frame().get();
    double height = 0;
    for (const Vector& position : frame.positions)
      height += position[1] / static_cast<double>(frame.ids.size());
    // The classic walls hold no density, so the particles next to them crowd.
    EXPECT_NEAR(2 * height, 0.15, method == "classic" ? 0.015 : 0.005) << method;
    EXPECT_EQ(simulation.census().particles_lost, 0);
  }
}

TEST_P(Flow, OfTheClassicSolverCalmsInAShallowTank) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.1
duration = 12
solver.method = "classic"
fluid = [{ box = { min = [0.5, 0.4], max = [2, 1.4] } }]
solid = [{ box = { min = [0, 0], max = [3, 2] }, container = true, wall = "free-slip" }]
)");
  simulation.advance_to(12);
  EXPECT_LT(top_speed(simulation.frame().get()), 0.2);
}

TEST_BOTH(Flow, InAChannelIsPoiseuillesOrSlips) {
  const std::string channel = R"(
dimensions = 2
spacing = 0.001
duration = 0.05
gravity = [1, 0]
materials.water.kinematic_viscosity = 0.01
domain = { min = [0, 0], max = [0.01, 0.02], periodic = [true, false] }
fluid = [{ box = { min = [0, 0], max = [0.01, 0.02] } }]
solid = [{ box = { min = [0, 0], max = [0.01, 0.02] }, container = true }]
probe = [{ name = "v", type = "velocity", at = [0.005, 0.01] }]
)";
  const auto centre_speed = [&](const std::vector<std::string>& settings, double time) {
    Simulation simulation = start(channel, settings);
    simulation.advance_to(time);
    return simulation.read_probes()[0];
  };
  EXPECT_NEAR(centre_speed({}, 0.05), 0.005, 0.0001);
  EXPECT_NEAR(centre_speed({"duration=1"}, 1), 0.005, 0.0001);
  EXPECT_NEAR(centre_speed({"solid.0.wall=free-slip"}, 0.05), 0.05, 0.0001);
  EXPECT_NEAR(
      centre_speed({"dimensions=3", "gravity=[1,0,0]",
                    "domain={min=[0,0,0],max=[0.006,0.006,0.02],periodic=[true,true,false]}",
                    "fluid.0.box={min=[0,0,0],max=[0.006,0.006,0.02]}",
                    "solid.0.box={min=[0,0,0],max=[0.006,0.006,0.02]}", "probe.0.at=[0,0,0.01]"},
                   0.05),
      0.005, 0.0001);
}

TEST_P(Flow, PassesNoWallHoweverThin) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    for (const std::string container :
         {"sphere = { center = [0, 0, 0], radius = 0.15 }",
          "cylinder = { from = [-0.1, -0.05, -0.1], to = [0.1, 0.05, 0.1], radius = 0.12 }"}) {
      Simulation simulation = start(R"(
spacing = 0.01
duration = 1
fluid = [{ box = { min = [-0.1, -0.1, -0.1], max = [0, 0.1, 0.1] }, velocity = [4, 1, 0], within = "pot" }]
solid = [{ box = { min = [0.03, -1, -1], max = [0.0301, 1, 1] } }, { name = "pot", container = true, )" +
                                        container + "}]",
                                    {"solver.method=" + method});
      simulation.advance_to(0.15);
      EXPECT_EQ(simulation.census().particles_lost, 0);
      EXPECT_LT(highest(simulation.frame().get(), 0), 0.03);
    }
  }
}

}  // namespace
}  // namespace riada
