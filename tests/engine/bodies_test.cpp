// Solids that move, float, collide and bear loads.
#include <numbers>

#include "helpers.hpp"
#include "riada/mesh.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Solids);
ON_EACH_BACKEND(BodyFlow);

constexpr double g = 9.81;

/// A drop far away from everything, since a scene needs some fluid.
const std::string dry = R"(
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0.9, 0.9, 0], max = [0.92, 0.92, 0.02] } }]
[[solid]]
box = { min = [-1, -1, 0], max = [1, 1, 1] }
container = true
)";

const std::string cube_mesh = R"(
mesh.vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]
mesh.triangles = [[0, 2, 1], [1, 2, 3], [4, 5, 6], [5, 7, 6], [0, 1, 4], [1, 5, 4],
                  [2, 6, 3], [3, 6, 7], [0, 4, 2], [2, 4, 6], [1, 3, 5], [3, 7, 5]]
)";

TEST_P(Solids, FollowTheirMotions) {
  Simulation simulation = start(dry + R"(
[[solid]]
sphere = { center = [0, 0, 0.5], radius = 0.05 }
velocity = [0.1, 0, 0]
angular_velocity = [0, 0, 90]
[[solid]]
sphere = { center = [0, 0.3, 0.5], radius = 0.05 }
oscillate = { translate = [0, 0, 0.1], rotate = [20, 0, 0], period = 0.8 }
[[solid]]
sphere = { center = [0, -0.3, 0.5], radius = 0.05 }
motion = { time = [0, 0.1, 0.3, 0.4], x = [1, 1.02, 1.06, 1.08], rx = [0, 5, 15, 20], rz = [0, -10, -30, -40] }
)");
  simulation.advance_to(0.2);
  const std::vector<Pose> poses = simulation.poses();
  const auto near = [](const Vector& expected, double tolerance) {
    return testing::Pointwise(testing::DoubleNear(tolerance), expected);
  };
  EXPECT_THAT(poses[1].center, near({0.02, 0, 0.5}, 1e-6));
  EXPECT_THAT(poses[1].angles(), near({0, 0, 18}, 1e-3));
  EXPECT_THAT(poses[2].center, near({0, 0.3, 0.6}, 1e-6));
  EXPECT_THAT(poses[2].angles(), near({20, 0, 0}, 1e-3));
  EXPECT_THAT(poses[3].center, near({0.04, -0.3, 0.5}, 1e-6));
  EXPECT_THAT(poses[3].velocity, near({0.2, 0, 0}, 1e-4));
  EXPECT_THAT(poses[3].angles(), near({10, 0, -20}, 1e-3));
}

TEST_P(Solids, AreSteeredFromCode) {
  Simulation simulation =
      start(dry + "[[solid]]\nname = 'oar'\nsphere = { center = [0, 0, 0.5], radius = 0.05 }");
  simulation.advance_to(0.01);
  simulation.steer("oar", {0, 0.5, 0}, {0, 100, 0});
  simulation.advance_to(0.11);
  simulation.steer("oar", {});
  simulation.advance_to(0.12);
  EXPECT_NEAR(simulation.poses()[1].center[1], 0.05, 1e-6);
  EXPECT_NEAR(simulation.poses()[1].angles()[1], 10, 1e-3);
  EXPECT_THAT([&] { simulation.steer("paddle", {}); }, throws("no solid is named \"paddle\""));
  EXPECT_THAT([&] { simulation.steer("oar", {NAN, 0, 0}); }, throws("cannot move so"));
}

TEST_P(Solids, FallAndKeepTheirAngularMomentum) {
  Simulation simulation = start(dry + R"(
[[solid]]
box = { min = [0, 0, 0.7], max = [0.05, 0.1, 0.85] }
density = 1000
angular_velocity = [200, 300, 100]
[[solid]]
sphere = { center = [0.5, 0, 0.8], radius = 0.05 }
density = 1000
velocity = [0, 0.3, 0]
lock = ["z"]
)");
  const auto momentum = [&] {
    const Pose pose = simulation.poses()[1];
    const Point moments{{0.01 + 0.0225, 0.0025 + 0.0225, 0.0025 + 0.01}};
    Point sum;
    for (int k = 0; k < 3; ++k) {
      const Point tip = point_of(pose.drawn_center) + unit_along<double, 3>(k);
      const Point axis = point_of(pose.carry(vector_of(tip))) - point_of(pose.center);
      sum += (moments[k] * dot(axis, point_of(pose.angular_velocity))) * axis;
    }
    return sum;
  };
  const Point before = momentum();
  simulation.advance_to(0.3);
  EXPECT_LT(length(momentum() - before), 0.005 * length(before));
  EXPECT_NEAR(simulation.poses()[1].center[2], 0.775 - g * 0.09 / 2, 0.002);
  EXPECT_NEAR(simulation.poses()[2].center[2], 0.8, 1e-6);
  EXPECT_NEAR(simulation.poses()[2].center[1], 0.09, 1e-5);
}

TEST_P(BodyFlow, OfBodiesEndsInAStackOnTheFloor) {
  Simulation simulation = start(dry + R"(
[[solid]]
box = { min = [-0.1, -0.1, 0.05], max = [0.1, 0.1, 0.15] }
density = 2000
[[solid]]
sphere = { center = [-0.5, 0, 0.6], radius = 0.04 }
density = 8000
[[solid]]
density = 700
mesh.scale = 0.12
mesh.translate = [-0.06, -0.06, 0.25]
)" + cube_mesh);
  simulation.advance_to(1);
  const std::vector<Pose> poses = simulation.poses();
  // Each rests a quarter of a spacing above the last.
  EXPECT_NEAR(poses[1].center[2], 0.0525, 0.002);
  EXPECT_NEAR(poses[3].center[2], 0.165, 0.003);
  EXPECT_NEAR(poses[2].center[2], 0.0425, 0.002);
  EXPECT_LT(length(point_of(poses[3].velocity)), 0.01);
}

TEST_BOTH(BodyFlow, OfBodiesBearsATallOrHeavyPile) {
  for (const auto& [count, heaviest] : {std::pair(12, 100), std::pair(2, 20000)}) {
    std::string scene = R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0.5, 0], max = [0.52, 0.02] } }]
[[solid]]
box = { min = [-0.6, 0], max = [0.6, 1] }
container = true
)";
    for (int k = 0; k < count; ++k) {
      scene += fmt::format("[[solid]]\nbox = {{ min = [0, {}], max = [0.04, {}] }}\ndensity = {}\n",
                           0.01 + 0.07 * k, 0.05 + 0.07 * k, k == count - 1 ? heaviest : 100);
    }
    Simulation simulation = start(scene);
    simulation.advance_to(0.8);
    double top = 0;
    for (int k = 1; k <= count; ++k) {
      const double middle = simulation.poses()[k].center[1];
      EXPECT_NEAR(middle - 0.02, top, 0.006) << k << " of " << count;
      top = middle + 0.02;
    }
  }
}

TEST_P(BodyFlow, UnderARaftBearsItsCargo) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.01
duration = 3
fluid = [{ box = { min = [0, 0], max = [0.6, 0.15] } }]
solid = [{ box = { min = [0, 0], max = [0.6, 0.4] }, container = true },
         { name = "raft", box = { min = [0.1, 0.12], max = [0.5, 0.2] }, density = 40 },
         { box = { min = [0.26, 0.202], max = [0.34, 0.222] }, density = 7000 }]
probe = [{ name = "lift", type = "force", solid = "raft" }]
)");
  const double weight = g * (40 * 0.4 * 0.08 + 7000 * 0.08 * 0.02);
  EXPECT_NEAR(mean_probes(simulation, 1, 3)[1], weight, 0.03 * weight);
}

TEST_P(BodyFlow, OfBodiesThatCollideKeepsTheirMomentum) {
  Simulation simulation = start(dry + R"(
[[solid]]
sphere = { center = [-0.2, 0, 0.5], radius = 0.05 }
mass = 3
velocity = [1, 0, 0]
[[solid]]
box = { min = [-0.05, -0.05, 0.45], max = [0.05, 0.05, 0.55] }
mass = 1
)",
                                {"gravity=[0,0,0]"});
  simulation.advance_to(0.3);
  const std::vector<Pose> poses = simulation.poses();
  EXPECT_NEAR(3 * poses[1].velocity[0] + poses[2].velocity[0], 3, 1e-3);
  EXPECT_NEAR(poses[2].velocity[0], 0.75, 0.03);
}

TEST_P(BodyFlow, IsTheSameBesideManyFarSolids) {
  std::string scene = R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0], max = [1, 0.1] }, velocity = [0.5, 0] }]
[[solid]]
box = { min = [0, 0], max = [1, 2] }
container = true
)";
  const auto add = [&](double x, double y, const char* more) {
    scene += fmt::format("[[solid]]\nbox = {{ min = [{}, {}], max = [{}, {}] }}\n{}\n", x, y,
                         x + 0.05, y + 0.03, more);
  };
  for (int k = 0; k < 6; ++k) {
    add(0.05 + 0.15 * k, 0.04, "");
    add(0.06 + 0.15 * k, 0.2, "density = 3000\nvelocity = [0, -2]\nangular_velocity = 300");
  }
  Simulation few = start(scene);
  for (int k = 0; k < 12; ++k) add(0.05 + 0.07 * k, 0.6, "");
  Simulation many = start(scene, {fmt::format("solver.sound_speed={}", few.survey().sound_speed)});
  few.advance_to(0.08);
  many.advance_to(0.08);
  for (std::size_t k = 2; k <= 12; k += 2) {
    const Pose expected = few.poses()[k];
    EXPECT_GT(expected.velocity[1], -1);  // It has struck the solid below.
    EXPECT_LT(length(point_of(many.poses()[k].center) - point_of(expected.center)), 1e-4);
  }
  EXPECT_EQ(many.census().particles_lost, 0);
}

TEST_BOTH(BodyFlow, LiftsADrownedCubeAsABoxOrAMesh) {
  for (const std::string& shape :
       {std::string("box = { min = [0.05, 0.05, 0.05], max = [0.25, 0.25, 0.25] }"),
        "mesh.scale = 0.2\nmesh.translate = [0.05, 0.05, 0.05]" + cube_mesh}) {
    Simulation simulation = start(R"(
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0, 0], max = [0.3, 0.3, 0.3] } }]
probe = [{ name = "lift", type = "force", solid = "cube" }, { name = "weight", type = "force", solid = "tank" }]
[[solid]]
name = "tank"
box = { min = [0, 0, 0], max = [0.3, 0.3, 0.4] }
container = true
[[solid]]
name = "cube"
)" + shape);
    EXPECT_GT(simulation.read_probes()[2], 70) << "it is known before the first step";
    const std::vector<double> forces = mean_probes(simulation, 0.1, 0.6);
    EXPECT_NEAR(forces[2], 78.5, 0.03 * 78.5);
    EXPECT_NEAR(forces[2] + forces[5], -0.019 * 1000 * g, 0.005 * 0.019 * 1000 * g);
  }
}

TEST_BOTH(BodyFlow, FloatsACubeByItsDensity) {
  for (const double density : {500, 20}) {
    const double draught = 0.2 * density / 1000;
    Simulation simulation = start(fmt::format(R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{{ box = {{ min = [-0.6, 0], max = [0.6, 0.3] }} }}]
absorber = [{{ box = {{ min = [-0.6, 0], max = [-0.2, 0.6] }} }}, {{ box = {{ min = [0.2, 0], max = [0.6, 0.6] }} }}]
solid = [{{ box = {{ min = [-0.6, 0], max = [0.6, 0.6] }}, container = true }},
         {{ box = {{ min = [-0.1, 0.28], max = [0.1, 0.48] }}, density = {}, lock = ["rz"] }}]
probe = [{{ name = "level", at = [0.3, 0] }}]
)",
                                              density));
    const double level = mean_probes(simulation, 3.5, 4)[0];
    EXPECT_NEAR(level - (simulation.poses()[1].center[1] - 0.1), draught, 0.005) << density;
    EXPECT_EQ(simulation.census().particles_lost, 0);
  }
}

TEST_BOTH(BodyFlow, BetweenCylindersIsCouettes) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.005
duration = 1
gravity = [0, 0]
materials.water.kinematic_viscosity = 0.01
fluid = [{ sphere = { center = [0, 0], radius = 0.2 } }]
solid = [{ sphere = { center = [0, 0], radius = 0.2 }, container = true },
         { name = "rotor", sphere = { center = [0, 0], radius = 0.1 }, angular_velocity = 180 }]
probe = [{ name = "v", type = "velocity", at = [0.15, 0] }, { name = "torque", type = "torque", solid = "rotor" }]
)");
  const std::vector<double> means = mean_probes(simulation, 0.8, 1);
  const double b = std::numbers::pi * 0.01 * 0.04 / 0.03;
  const double speed = b * (1 / 0.15 - 0.15 / 0.04);
  const double torque = 4 * std::numbers::pi * 10 * b;
  EXPECT_NEAR(means[1], speed, 0.03 * speed);
  EXPECT_NEAR(means[2], -torque, 0.05 * torque);
}

const std::string shallow_tank = R"(
dimensions = 2
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0], max = [0.4, 0.2] } }]
solid = [{ box = { min = [0, 0], max = [0.4, 0.5] }, container = true }]
)";

TEST_BOTH(BodyFlow, InAShakenTankIsThatUnderShakenGravity) {
  const auto tilt = [&](const std::string& setting) {
    Simulation simulation =
        start(shallow_tank + R"(
probe = [{ name = "left", at = [0.05, 0] }, { name = "right", at = [0.35, 0] }]
)",
              {setting, "solid.0.name=tank", "probe.0.solid=tank", "probe.1.solid=tank"});
    simulation.advance_to(0.95);
    return simulation.read_probes()[0] - simulation.read_probes()[1];
  };
  // The tank starts at rest, 0.01 m from the middle of its swing.
  const double moved = tilt("solid.0.oscillate={translate=[0.01,0],period=0.8,phase=90}");
  const double weighed = tilt("gravity_variation={amplitude=[0.61685,0],period=0.8,phase=90}");
  EXPECT_GT(abs(moved), 0.03);
  EXPECT_NEAR(moved, weighed, 0.004);
}

TEST_P(BodyFlow, InATumblingDrumStaysInside) {
  for (const std::string method : {"wcsph", "classic", "dfsph"}) {
    for (const std::string& shape :
         {std::string("box = { min = [0, 0, 0], max = [0.15, 0.15, 0.15] }"),
          "mesh.scale = 0.15" + cube_mesh}) {
      Simulation simulation = start(R"(
spacing = 0.01
duration = 1
fluid = [{ box = { min = [0, 0, 0], max = [0.15, 0.15, 0.07] } }]
[[solid]]
container = true
angular_velocity = [200, 300, 0]
oscillate = { translate = [0, 0.03, 0.05], period = 0.3 }
)" + shape,
                                    {"solver.method=" + method});
      simulation.advance_to(0.6);
      EXPECT_EQ(simulation.census().particles_lost, 0) << method;
    }
  }
}

TEST_BOTH(BodyFlow, InACupWithThinWallsStaysThere) {
  // Its outline, from the middle of the outer bottom to that of the inner one, is turned about z.
  const std::array<std::array<double, 2>, 6> outline{
      {{0, 0.048}, {0.042, 0.048}, {0.042, 0.13}, {0.04, 0.13}, {0.04, 0.05}, {0, 0.05}}};
  constexpr std::uint32_t sides = 48;
  Triangles cup;
  for (std::uint32_t k = 0; k < 6 * sides; ++k) {
    const double angle = 2 * std::numbers::pi * (k % sides) / sides;
    const auto [radius, z] = outline.at(k / sides);
    cup.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
    const std::uint32_t next = k - k % sides + (k + 1) % sides;
    if (k < 5 * sides)
      cup.corners.insert(cup.corners.end(),
                         {{k, next, k + sides}, {next, next + sides, k + sides}});
  }
  Scene scene = parse_scene(R"(
spacing = 0.005
duration = 5
fluid = [{ cylinder = { from = [0, 0, 0.05], to = [0, 0, 0.11], radius = 0.04 } }]
solid = [{ box = { min = [-0.1, -0.1, 0], max = [0.1, 0.1, 0.2] }, container = true }]
)",
                            "test", first_settings);
  scene.solids.push_back({.shape = make_mesh(cup)});
  Simulation simulation(scene, {GetParam()});
  simulation.advance_to(5);
  const Frame frame = simulation.frame().get();
  for (const auto& [x, y, z] : frame.positions) {
    ASSERT_LT(std::hypot(x, y), 0.04);
    ASSERT_NEAR(z, 0.083, 0.033);
  }
  EXPECT_LT(top_speed(frame), 0.05);
}

}  // namespace
}  // namespace riada
