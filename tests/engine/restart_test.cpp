// Checkpoints, and parameters that change during a run.
#include "helpers.hpp"
#include "io/checkpoint.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Restart);

const std::string everything = R"(
dimensions = 2
spacing = 0.01
duration = 1
gravity_variation = { amplitude = [1, 0], period = 0.2 }
fluid = [{ box = { min = [0, 0], max = [0.3, 0.08] } }]
emitter = [{ rectangle = { center = [0.05, 0.25], size = 0.04 }, direction = [0, -1], speed = 2 }]
sink = [{ sphere = { center = [0.28, 0], radius = 0.03 } }]
solid = [{ box = { min = [0, 0], max = [0.3, 0.3] }, container = true, oscillate = { rotate = 3, period = 0.5 } },
         { name = "raft", box = { min = [0.12, 0.07], max = [0.2, 0.11] }, density = 400 },
         { name = "oar", sphere = { center = [0.24, 0.15], radius = 0.02 } }]
probe = [{ name = "lift", type = "force", solid = "raft" }, { name = "p", type = "pressure", at = [0.1, 0.02] }]
)";

std::filesystem::path scratch_file() {
  return testing::TempDir() + fmt::format("riada_{}.safetensors", getpid());
}

TEST_P(Restart, GivesTheSameBits) {
  using Settings = std::vector<std::string>;
  const std::string oil =
      "materials.oil={density=700,kinematic_viscosity=0.05,surface_tension=0.03}";
  for (const Settings& settings :
       {Settings{"solver.method=wcsph"}, Settings{"solver.method=classic"},
        Settings{"solver.neighbors=hash"}, Settings{"solver.method=dfsph"},
        Settings{oil, "emitter.0.material=oil"},
        Settings{oil, "emitter.0.material=oil", "solver.method=dfsph"}}) {
    SCOPED_TRACE(testing::PrintToString(settings));
    Simulation whole = start(everything, settings);
    whole.steer("oar", {0, -0.5, 0});
    whole.advance_to(0.05);
    Parameters thicker = whole.parameters();
    thicker.material.kinematic_viscosity = 1e-3;
    whole.change(thicker);
    whole.advance_to(0.1);
    whole.save(scratch_file());

    Simulation resumed = start(everything, settings);
    resumed.restore(scratch_file());
    EXPECT_EQ(resumed.time(), 0.1);
    EXPECT_EQ(resumed.read_probes(), whole.read_probes());
    for (Simulation* simulation : {&whole, &resumed}) simulation->advance_to(0.2);
    EXPECT_EQ(resumed.census().state_hash, whole.census().state_hash);
    EXPECT_EQ(resumed.poses()[1].center, whole.poses()[1].center);
    EXPECT_EQ(resumed.steps(), whole.steps());
    EXPECT_EQ(resumed.convergence().density_iterations, whole.convergence().density_iterations);
    EXPECT_GT(resumed.census().particles_removed, 0);
    EXPECT_EQ(resumed.census().particles_emitted, whole.census().particles_emitted);
    if (in_software()) break;  // It takes long to compile each.
  }
  std::filesystem::remove(scratch_file());
}

TEST_P(Restart, TakesACheckpointOfTheCpu) {
  Simulation first(parse_scene(everything, "test"), {Backend::cpu});
  first.advance_to(0.05);
  first.save(scratch_file());
  Simulation second = start(everything);
  second.restore(scratch_file());
  std::filesystem::remove(scratch_file());
  for (Simulation* simulation : {&first, &second}) simulation->advance_to(0.06);
  EXPECT_EQ(second.frame().get().ids.size(), first.frame().get().ids.size());
  EXPECT_LT(length(mean_velocity(second.frame().get()) - mean_velocity(first.frame().get())), 1e-4);
  EXPECT_NEAR(second.poses()[1].center[1], first.poses()[1].center[1], 1e-6);
}

TEST_BOTH(Restart, RefusesADamagedCheckpointAndGoesOn) {
  const std::string drop =
      "spacing = 1\nduration = 1\nfluid = [{ box = { min = [0, 0, 0], max = [4, 4, 4] } }]";
  Simulation simulation = start(drop);
  simulation.save(scratch_file());
  simulation.advance_to(0.1);
  const std::uint64_t state = simulation.census().state_hash;
  const std::uintmax_t size = std::filesystem::file_size(scratch_file());
  // The first cuts it short, and the second fills it up again with zeros.
  for (const std::uintmax_t new_size : {size - 1000, size}) {
    std::filesystem::resize_file(scratch_file(), new_size);
    EXPECT_THAT([&] { simulation.restore(scratch_file()); }, throws(scratch_file().string()));
    EXPECT_EQ(simulation.census().state_hash, state);
  }
  simulation.advance_to(0.2);
  std::filesystem::remove(scratch_file());
}

TEST(Checkpoint, WithUnsoundNumbersIsRefusedAndChangesNothing) {
  const Scene scene =
      parse_scene(everything, "test", {"materials.oil.density=700", "emitter.0.material=oil"});
  Simulation simulation(scene, {Backend::cpu});
  simulation.advance_to(0.01);
  simulation.save(scratch_file());
  const Tensors sound = read_checkpoint(scratch_file(), scene);
  const auto restore_with = [&](const std::string& name, std::size_t place, double number) {
    Tensors altered = sound;
    std::visit(
        [&]<class Number>(std::vector<Number>& numbers) {
          numbers.at(place) = static_cast<Number>(number);
        },
        altered.at(name).numbers);
    write_checkpoint(scratch_file(), scene, altered);
    simulation.restore(scratch_file());
  };
  const auto expect_refused = [&](const std::string& name, std::size_t place, double number) {
    EXPECT_THAT([&] { restore_with(name, place, number); }, throws('"' + name + '"'));
  };
  simulation.advance_to(0.02);
  expect_refused("velocities", 0, NAN);
  expect_refused("leg", 1, -1);
  expect_refused("leg", 1, 5);
  expect_refused("counts", 1, 3);
  expect_refused("ids", 0, 1e9);
  expect_refused("material", 0, 2);
  expect_refused("stiffness", 0, 0);
  expect_refused("last_step", 0, -1);
  EXPECT_THAT([&] { restore_with("lightness", 0, 1e38); }, throws(R"("settings")"));
  EXPECT_EQ(simulation.time(), 0.02);

  restore_with("counts", 2, 1e12);  // Room that this machine lacks.
  simulation.advance_to(0.015);
  EXPECT_EQ(simulation.census().particles_lost, 0);
  std::filesystem::remove(scratch_file());
}

TEST_P(Restart, TakesNewParametersOrRefusesThemWhole) {
  Simulation simulation = start(
      "spacing = 0.01\nduration = 1\nfluid = [{ box = { min = [0, 0, 0], max = [0.05, 0.05, 0.05] "
      "} }]");
  Parameters parameters = simulation.parameters();
  parameters.gravity = {2, 0, 0};
  simulation.change(parameters);
  simulation.advance_to(0.1);
  EXPECT_NEAR(mean_velocity(simulation.frame().get())[0], 0.2, 0.005);

  parameters.gravity = {};
  parameters.time_step = 1;
  EXPECT_THAT([&] { simulation.change(parameters); }, throws("times the stable one"));
  parameters.time_step = 0;
  parameters.material.density = -1;
  EXPECT_THAT([&] { simulation.change(parameters); }, throws("density"));
  EXPECT_EQ(simulation.parameters().gravity[0], 2);
}

}  // namespace
}  // namespace riada
