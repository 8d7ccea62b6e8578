// Thick liquids, several materials, and the solves of dfsph.
#include <numbers>

#include "helpers.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Solves);
ON_EACH_BACKEND(LiquidFlow);

constexpr double half_turn = std::numbers::pi;

const std::string column = R"(
dimensions = 2
spacing = 0.01
duration = 1
solver.method = "dfsph"
fluid = [{ box = { min = [0, 0], max = [0.15, 0.3] } }]
solid = [{ box = { min = [0, 0], max = [0.3, 0.5] }, container = true }]
)";

TEST_P(Solves, KeepTheSummedDensityWithinATenthOfAPercent) {
  Simulation simulation = start(column);
  for (const double time : {0.1, 0.2, 0.3}) {
    simulation.advance_to(time);
    const Frame frame = simulation.frame().get();
    EXPECT_LT(mean_of(frame, [&](std::size_t i) { return frame.densities[i] / 1000 - 1; }), 1e-3);
  }
  EXPECT_EQ(simulation.convergence().unconverged_solves, 0);
  EXPECT_GE(simulation.convergence().density_iterations, 2 * simulation.steps());
  EXPECT_GE(simulation.convergence().divergence_iterations, 2 * simulation.steps());
}

TEST_P(Solves, ThatDoNotConvergeAreCounted) {
  Simulation simulation = start(column, {"solver.tolerance=1e-6", "solver.max_iterations=4"});
  simulation.advance_to(0.05);
  EXPECT_GT(simulation.convergence().unconverged_solves, 0);
  EXPECT_GT(simulation.convergence().worst_error, 1e-6);
  EXPECT_LE(simulation.convergence().density_iterations, 4 * simulation.steps());
}

TEST_P(LiquidFlow, ThatStartsDeepAndTooDenseKeepsItsVolume) {
  Simulation simulation =
      start(column, {"spacing=0.006", "fluid.0.box.max=[0.1,0.6]", "solid.0.box.max=[0.1,0.8]"});
  simulation.advance_to(0.5);
  const Frame frame = simulation.frame().get();
  EXPECT_NEAR(mean_of(frame, [&](std::size_t i) { return frame.positions[i][1]; }), 0.306, 0.004);
  EXPECT_EQ(simulation.convergence().unconverged_solves, 0);
}

TEST_BOTH(LiquidFlow, OfAFilmOnASlopeIsNusselts) {
  const std::string film = R"(
dimensions = 2
spacing = 0.005
duration = 1
gravity = [4.905, -8.496]
materials.water.kinematic_viscosity = 1
domain = { min = [0, 0], max = [0.03, 0.2], periodic = [true, false] }
fluid = [{ box = { min = [0, 0], max = [0.03, 0.1] } }]
solid = [{ box = { min = [0, 0], max = [0.03, 0.2] }, container = true }]
)";
  const auto expect_nusselt = [](Simulation simulation, double time) {
    simulation.advance_to(time);
    EXPECT_NEAR(top_speed(simulation.frame().get()) / (4.905 * 0.1 * 0.1 / 2), 1, 0.05);
    const double explicit_limit = 0.25 * 0.005 * 0.005;  // No explicit scheme passes it.
    EXPECT_GT(time / static_cast<double>(simulation.steps()), 20 * explicit_limit);
  };
  expect_nusselt(start(film), 1);
  expect_nusselt(
      start(film, {"dimensions=3", "gravity=[4.905,0,-8.496]",
                   "domain={min=[0,0,0],max=[0.025,0.025,0.2],periodic=[true,true,false]}",
                   "fluid.0.box={min=[0,0,0],max=[0.025,0.025,0.1]}",
                   "solid.0.box={min=[0,0,0],max=[0.025,0.025,0.2]}"}),
      0.1);
}

TEST_BOTH(LiquidFlow, OfPitchHardlyCreeps) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 5e-5
duration = 1
materials.water.kinematic_viscosity = 1
fluid = [{ box = { min = [0, 0], max = [0.0005, 0.0005] } }]
solid = [{ box = { min = [-0.001, 0], max = [0.001, 0.001] }, container = true }]
)");
  simulation.advance_to(0.03);
  EXPECT_LT(top_speed(simulation.frame().get()), 1e-4);  // A thousandth of that of a fall.
}

TEST_BOTH(LiquidFlow, OfAThickBarKeepsItsSpin) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 1
gravity = [0, 0]
materials.water.kinematic_viscosity = 5
fluid = [{ box = { min = [-0.15, -0.03], max = [0.15, 0.03] }, velocity = ["-y", "x"] }]
)");
  const auto spin = [&] {
    const Frame frame = simulation.frame().get();
    return mean_of(frame, [&](std::size_t i) {
      return cross(point_of(frame.positions[i]), velocity_of(frame, i))[2];
    });
  };
  const double before = spin();
  simulation.advance_to(1);
  EXPECT_NEAR(spin() / before, 1, 0.02);
}

TEST_P(LiquidFlow, OfHoneyCoils) {
  Simulation simulation = start_example("honey");
  double turned = 0;
  std::optional<double> last;
  for (int k = 0; k <= 25; ++k) {
    simulation.advance_to(0.6 + 0.02 * k);
    const Frame frame = simulation.frame().get();
    const auto thread = [&](int axis) {
      return mean_of(frame, [&](std::size_t i) {
        return abs(frame.positions[i][2] - 0.028) < 0.002 ? frame.positions[i][axis] : NAN;
      });
    };
    const double angle = std::atan2(thread(1), thread(0));
    if (std::hypot(thread(0), thread(1)) < 0.0005) continue;
    turned += std::remainder(angle - last.value_or(angle), 2 * half_turn);
    last = angle;
  }
  EXPECT_GT(abs(turned), 1.5 * half_turn);
}

const std::string layers = R"(
dimensions = 2
spacing = 0.01
duration = 1
materials.foam.density = 100
fluid = [{ box = { min = [0, 0], max = [0.3, 0.15] } }, { box = { min = [0, 0.15], max = [0.3, 0.3] }, material = "foam" }]
solid = [{ box = { min = [0, 0], max = [0.3, 0.6] }, container = true }]
probe = [{ name = "p", type = "pressure", at = [0.15, 0.05] }, { name = "level", at = [0.15, 0] }]
)";

double height_of(const Frame& frame, int material) {
  return mean_of(frame, [&](std::size_t i) {
    return frame.materials.at(i) == material ? frame.positions[i][1] : NAN;
  });
}

TEST_BOTH(LiquidFlow, OfALightLayerOnAHeavyOneStaysAtRest) {
  Simulation simulation = start(layers);
  const std::vector<double> probes = mean_probes(simulation, 1, 2);
  EXPECT_NEAR(probes[0] / (9.81 * (100 * 0.15 + 1000 * 0.1)), 1, 0.02);
  EXPECT_NEAR(probes[1], 0.3, 0.005);
  const Frame frame = simulation.frame().get();
  EXPECT_LT(top_speed(frame), 0.02 * std::sqrt(9.81 * 0.3));
  EXPECT_NEAR(height_of(frame, 0), 0.075, 0.002);
  EXPECT_NEAR(height_of(frame, 1), 0.225, 0.002);
  const auto [lightest, heaviest] = std::ranges::minmax(frame.densities);
  EXPECT_NEAR(lightest, 100, 1);
  EXPECT_NEAR(heaviest, 1000, 10);
}

TEST_BOTH(LiquidFlow, OfAHeavyLayerOnALightOneSwapsThem) {
  Simulation simulation = start(layers, {"fluid.0.material=foam", "fluid.1.material=water",
                                         "fluid.1.velocity=[0, '0.02 * cos(pi * x / 0.3)']"});
  simulation.advance_to(4);
  const Frame frame = simulation.frame().get();
  EXPECT_NEAR(height_of(frame, 0), 0.225, 0.01);
  EXPECT_NEAR(height_of(frame, 1), 0.075, 0.01);
  EXPECT_EQ(simulation.census().particles_lost, 0);
}

TEST_BOTH(LiquidFlow, OfTwoViscositiesSharesOneStress) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.001
duration = 1
gravity = [0, 0]
materials = { thin = { kinematic_viscosity = 0.01 }, thick = { density = 2000, kinematic_viscosity = 0.02 } }
domain = { min = [0, 0], max = [0.01, 0.04], periodic = [true, false] }
fluid = [{ box = { min = [0, 0], max = [0.01, 0.02] }, material = "thin" },
         { box = { min = [0, 0.02], max = [0.01, 0.04] }, material = "thick" }]
solid = [{ name = "walls", box = { min = [0, 0], max = [0.01, 0.04] }, container = true, slide = { velocity = [0.01, 0], face = "+y" } }]
probe = [{ name = "thin", type = "velocity", at = [0.005, 0.01] }, { name = "thick", type = "velocity", at = [0.005, 0.03] }]
)");
  const std::vector<double> means = mean_probes(simulation, 0.5, 1);
  EXPECT_NEAR(means[0], 0.004, 0.0002);
  EXPECT_NEAR(means[2], 0.009, 0.0002);
}

TEST_P(LiquidFlow, RoundAHeavyDiscLetsItSinkAsFaxenFound) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 1
solver.method = "dfsph"
materials.water.kinematic_viscosity = 0.1
fluid = [{ box = { min = [-0.2, 0], max = [0.2, 0.8] } }]
solid = [{ box = { min = [-0.2, 0], max = [0.2, 1] }, container = true },
         { sphere = { center = [0, 0.42], radius = 0.06 }, density = 1500 }]
)");
  simulation.advance_to(0.3);
  const double before = simulation.poses()[1].center[1];
  simulation.advance_to(0.5);
  const double speed = (before - simulation.poses()[1].center[1]) / 0.2;
  // The disc is only 6 spacings in radius, and slips.
  // The drag on a cylinder between two walls, for a radius of 0.3 of their half distance.
  const double drag =
      4 * half_turn /
      (-std::log(0.3) - 0.9157 + 1.7244 * 0.09 - 1.7302 * 0.0081 + 2.4056 * 0.00073);
  EXPECT_NEAR(speed / (0.5 * 9.81 * half_turn * 0.0036 / (drag * 0.1)), 1, 0.25);
}

TEST_BOTH(LiquidFlow, ThatIsThickCatchesALightBody) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 2e-5
duration = 0.03
materials.water.kinematic_viscosity = 0.002
fluid = [{ box = { min = [0, 0], max = [0.0008, 0.0002] } }]
solid = [{ box = { min = [0, 0], max = [0.0008, 0.0006] }, container = true },
         { box = { min = [0.00016, 0.0003], max = [0.00028, 0.0004] }, density = 300 }]
)");
  simulation.advance_to(0.02);
  EXPECT_NEAR(simulation.poses()[1].center[1], 0.00026, 0.00004);
  EXPECT_LT(length(point_of(simulation.poses()[1].velocity)), 0.001);
}

TEST_P(LiquidFlow, ThatIsThickHoldsABodyThatTips) {
  const std::string scene = R"(
dimensions = 2
spacing = 0.001
duration = 0.1
solver.method = "dfsph"
materials.water.kinematic_viscosity = 1
fluid = [{ box = { min = [0, 0], max = [0.02, 0.008] } }]
solid = [{ box = { min = [0, 0], max = [0.02, 0.03] }, container = true },
         { box = { min = [0.009, 0.0095], max = [0.012, 0.0145] }, density = 200, angular_velocity = 500 }]
)";
  Simulation slippery =
      start(scene, {"solid.1.wall=free-slip", "materials.water.kinematic_viscosity=0.1"});
  Simulation gripped = start(scene);
  for (Simulation* simulation : {&gripped, &slippery}) {
    simulation->advance_to(0.1);
    EXPECT_NEAR(simulation->poses()[1].center[1], 0.0105, 0.002);
  }
}

TEST_P(LiquidFlow, ThatIsThickTearsBehindAPaddle) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.002
duration = 1
solver.method = "dfsph"
materials = { water.kinematic_viscosity = 30, foam.density = 100 }
fluid = [{ box = { min = [0, 0], max = [0.024, 0.014] } },
         { box = { min = [0, 0.014], max = [0.024, 0.02] }, material = "foam" }]
solid = [{ box = { min = [0, 0], max = [0.024, 0.04] }, container = true },
         { box = { min = [0.009, 0.008], max = [0.015, 0.017] }, angular_velocity = 2000 }]
)");
  for (int k = 1; k <= 6; ++k) {
    simulation.advance_to(0.01 * k);
    EXPECT_LT(top_speed(simulation.frame().get()), 5 * simulation.survey().reference_speed);
  }
}

TEST_P(LiquidFlow, ThatFallsOnALightBodyLeavesItInTheTank) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 2.5
duration = 8
gravity = [0, -3.3]
solver.method = "dfsph"
fluid = [{ sphere = { center = [59.6218, 52.5], radius = 17.4 } }, { sphere = { center = [52.9488, 52.5], radius = 17.57 } }]
solid = [{ box = { min = [0, 0], max = [77.5, 75] }, container = true },
         { box = { min = [53.181, 25.2071], max = [59.969, 31.8392] }, density = 120 }]
)");
  for (int k = 1; k <= 400; ++k) {
    simulation.advance_to(0.02023 * k);
    ASSERT_GT(simulation.poses()[1].center[1], 2) << k;
  }
}

}  // namespace
}  // namespace riada
