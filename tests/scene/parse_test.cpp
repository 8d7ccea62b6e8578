#include "helpers.hpp"

namespace riada {
namespace {

TEST(Scene, HasDefaults) {
  const Scene scene = parse(minimal);
  EXPECT_EQ(scene.dimensions, 3);
  EXPECT_EQ(scene.particle_volume, 1);
  EXPECT_EQ(scene.gravity, (Vector{0, 0, -9.81}));
  EXPECT_EQ(scene.solver.method, Method::wcsph);
  EXPECT_EQ(scene.solver.neighbors, IndexKind::automatic);
  EXPECT_FALSE(scene.solver.support || scene.solver.time_step || scene.solver.sound_speed);
  EXPECT_FALSE(scene.domain);
  EXPECT_EQ(scene.material.density, 1000);
  EXPECT_EQ(scene.material.kinematic_viscosity, 1e-6);
  EXPECT_EQ(scene.fluids.at(0).velocity, Vector{});
  EXPECT_FALSE(scene.fluids.at(0).within);
  EXPECT_EQ(scene.output.frame_interval, 0.02);
  EXPECT_EQ(scene.output.probe_interval, 0.002);
}

TEST(Scene, ReadsTheTopLevelAndOutput) {
  const Scene scene = parse("particle_volume = 0.8\ngravity = [1, 0, -2]\n" + minimal +
                            "[output]\nframe_interval = 0\nprobe_interval = 0.5");
  EXPECT_EQ(scene.spacing, 0.1);
  EXPECT_EQ(scene.spacing_source, "a.toml:3");
  EXPECT_EQ(scene.duration, 2);
  EXPECT_EQ(scene.particle_volume, 0.8);
  EXPECT_EQ(scene.gravity, (Vector{1, 0, -2}));
  EXPECT_EQ(scene.output.frame_interval, 0);
  EXPECT_EQ(scene.output.probe_interval, 0.5);
}

TEST(Scene, ReadsTheSolver) {
  const Scene scene = parse(minimal + R"([solver]
time_step = 1e-4
method = "classic"
support = 2.6
stiffness = 100
neighbors = "hash")");
  EXPECT_EQ(scene.solver.time_step, 1e-4);
  EXPECT_EQ(scene.solver.time_step_source, "a.toml:6");
  EXPECT_EQ(scene.solver.method, Method::classic);
  EXPECT_EQ(scene.solver.support, 2.6);
  EXPECT_EQ(scene.solver.stiffness, 100);
  EXPECT_EQ(scene.solver.neighbors, IndexKind::hash);
  EXPECT_EQ(parse(minimal + "[solver]\nsound_speed = 40").solver.sound_speed, 40);
  EXPECT_EQ(parse(minimal + "[solver]\nneighbors = 'grid'").solver.neighbors, IndexKind::grid);
}

TEST(Scene, ReadsTheDomain) {
  const Scene scene = parse(minimal + R"([domain]
min = [-1, 0, 0]
max = [4, 5, 6]
periodic = [false, true, false])");
  const Domain domain = scene.domain.value_or(Domain{});
  EXPECT_EQ(domain.box.min, (Vector{-1, 0, 0}));
  EXPECT_EQ(domain.box.max, (Vector{4, 5, 6}));
  EXPECT_EQ(domain.periodic, (std::array{false, true, false}));
  EXPECT_EQ(domain.source, "a.toml:5");
}

TEST(Scene, ReadsBlocksAndShapes) {
  const Scene scene = parse(minimal + R"(velocity = [1, 2, 3]
within = "cup"
[[solid]]
sphere = { center = [1, 1, 2], radius = 0.5 }
[[solid]]
name = "cup"
cylinder = { from = [0, 0, 1], to = [0, 0, 4], radius = 2 }
container = true
wall = "free-slip")");
  const Fluid& fluid = scene.fluids.at(0);
  EXPECT_EQ(std::get<Box>(fluid.shape).max, (Vector{1, 2, 3}));
  EXPECT_EQ(fluid.velocity, (Vector{1, 2, 3}));
  EXPECT_EQ(fluid.within, 1U);
  EXPECT_EQ(fluid.source, "a.toml:3");

  const Solid& ball = scene.solids.at(0);
  EXPECT_EQ(std::get<Sphere>(ball.shape).center, (Vector{1, 1, 2}));
  EXPECT_EQ(std::get<Sphere>(ball.shape).radius, 0.5);
  EXPECT_FALSE(ball.container);
  EXPECT_EQ(ball.wall, Wall::no_slip);

  const Solid& cup = scene.solids.at(1);
  EXPECT_EQ(std::get<Cylinder>(cup.shape).from, (Vector{0, 0, 1}));
  EXPECT_EQ(std::get<Cylinder>(cup.shape).to, (Vector{0, 0, 4}));
  EXPECT_EQ(std::get<Cylinder>(cup.shape).radius, 2);
  EXPECT_TRUE(cup.container);
  EXPECT_EQ(cup.wall, Wall::free_slip);
  EXPECT_EQ(cup.source, "a.toml:9");
}

TEST(Scene, TakesTheMaterialThatTheFluidNames) {
  const std::string oil = "[materials.oil]\ndensity = 900\nkinematic_viscosity = 0\n";
  EXPECT_EQ(parse(minimal + oil).material.density, 1000);
  const Material named = parse(minimal + "material = 'oil'\n" + oil).material;
  EXPECT_EQ(named.density, 900);
  EXPECT_EQ(named.kinematic_viscosity, 0);
  const Material brine = parse(minimal + "[materials.water]\ndensity = 1025").material;
  EXPECT_EQ(brine.density, 1025);
  EXPECT_EQ(brine.kinematic_viscosity, 1e-6);
}

TEST(Scene, KeepsProbeNamesAsTyped) {
  const Scene scene = parse(minimal + R"([[probe]]
name = 'depth, "left"'
at = [1, 2, 3]
[[probe]]
name = "=presión"
type = "pressure"
at = [0, 0, 0])");
  EXPECT_EQ(scene.probes.at(0).name, R"(depth, "left")");
  EXPECT_EQ(scene.probes.at(0).type, ProbeType::height);
  EXPECT_EQ(scene.probes.at(0).at, (Vector{1, 2, 3}));
  EXPECT_EQ(scene.probes.at(1).name, "=presión");
  EXPECT_EQ(scene.probes.at(1).type, ProbeType::pressure);
  EXPECT_EQ(scene.probes.at(1).source, "a.toml:8");
}

TEST(Scene, HasTwoComponentsIn2D) {
  const Scene scene = parse(R"(dimensions = 2
spacing = 0.1
duration = 1
fluid = [{ box = { min = [0, 0], max = [1, 2] } }]
probe = [{ name = "v", type = "velocity", at = [1, 1] }, { name = "v_z", at = [0, 0] }])");
  EXPECT_EQ(scene.gravity, (Vector{0, -9.81, 0}));
  EXPECT_EQ(std::get<Box>(scene.fluids.at(0).shape).max, (Vector{1, 2, 0}));
  EXPECT_EQ(scene.probes.at(0).type, ProbeType::velocity);
}

}  // namespace
}  // namespace riada
