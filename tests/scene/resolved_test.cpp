// Scenes that are written out again, and scenes that were built in code.

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "geometry/region.hpp"
#include "helpers.hpp"
#include "io/scene_file.hpp"
#include "scene/check_scene.hpp"

namespace riada {
namespace {

using ResolvedScene = InWorkingFolder;

const std::string everything = R"(dimensions = 2
spacing = 0.1
duration = 2
gravity_variation = { amplitude = [1, 0], period = 2, phase = 30, file = "m.csv" }
output.checkpoint_interval = 0.5
[[fluid]]
particles = { file = "m.csv", scale = [2, 3, 1], rotate = [0, 0, 4], translate = [5, 6, 0] }
[[fluid]]
particles = { positions = [[1, 2]], velocities = [[3, 4]] }
[[solid]]
name = "tank"
box = { min = [0, 0], max = [9, 9] }
slide = { velocity = [1, 0], face = "+y" }
oscillate = [{ translate = [1, 2], period = 3, phase = 4 }, { rotate = 5, period = 6, phase = 7 }]
motion = { file = "m.csv" }
[[solid]]
sphere = { center = [1, 1], radius = 1 }
center = [1, 2]
velocity = [3, 4]
angular_velocity = 5
mass = 6
inertia = 7
lock = ["y", "rz"]
[[emitter]]
disc = { center = [1, 2], radius = 3 }
direction = [0.6, 0.8]
speed = { mean = 1, time = [0, 1], speed = [2, 3] }
start = 4
stop = 5
[[outlet]]
rectangle = { center = [1, 2], size = 3 }
direction = [1, 0]
level = 4
[[sink]]
sphere = { center = [1, 2], radius = 3 }
[[absorber]]
sphere = { center = [4, 5], radius = 6 }
[[probe]]
name = "turn"
type = "torque"
solid = "tank"
)";

Scene resolved(const Scene& scene) {
  std::filesystem::create_directory("out");
  write("out/resolved.toml", scene_text(scene));
  return load_scene("out/resolved.toml");
}

TEST_F(ResolvedScene, KeepsEveryKey) {
  write("m.csv", "t,x,y,angle\n0,1,2,3\n1,4,5,6\n");
  const Scene scene = resolved(parse(everything));
  const Solid& tank = scene.solids.at(0);
  const Solid& buoy = scene.solids.at(1);
  const Body body = buoy.body.value_or(Body{});
  EXPECT_EQ(scene_json(scene), scene_json(parse(everything)));
  EXPECT_EQ(scene.gravity_variation.phase, 30);
  EXPECT_EQ(scene.gravity_variation.values.at(1), (Vector{4, 5, 0}));
  EXPECT_EQ(scene.output.checkpoint_interval, 0.5);
  EXPECT_EQ(scene.fluids.at(0).cloud->positions, parse(everything).fluids.at(0).cloud->positions);
  EXPECT_EQ(scene.fluids.at(1).cloud->velocities.at(0), (Vector{3, 4, 0}));
  EXPECT_EQ(tank.slide.face, (Vector{0, 1, 0}));
  EXPECT_EQ(tank.rotation.period, 6);
  EXPECT_EQ(tank.rotation.file, absolute("m.csv"));
  EXPECT_EQ(buoy.center, (Vector{1, 2, 0}));
  EXPECT_EQ(buoy.velocity, (Vector{3, 4, 0}));
  EXPECT_EQ(buoy.angular_velocity[2], 5);
  EXPECT_TRUE(body.mass == 6 && body.inertia && body.locked[5]);
  EXPECT_EQ(scene.emitters.at(0).variation.values.at(1)[0], 3);
  EXPECT_EQ(scene.emitters.at(0).stop, 5);
  EXPECT_EQ(scene.outlets.at(0).level, 4);
  EXPECT_EQ(scene.sinks.size() + scene.absorbers.size(), 2);
  EXPECT_EQ(scene.probes.at(0).solid, 0U);
}

TEST_F(ResolvedScene, KeepsTheColumnsThatWereChosen) {
  write("m.csv", "t,x,y,angle\n0,1,2,3\n1,4,5,6\n");
  const Scene scene = resolved(parse(everything, {"solid.0.motion.columns.y=x"}));
  EXPECT_EQ(scene.solids.at(0).translation.values.at(1), (Vector{0, 4, 0}));
  EXPECT_TRUE(scene.solids.at(0).rotation.times.empty());
}

TEST_F(ResolvedScene, KeepsMeshesInlineAndInFiles) {
  write("a.obj", "v 0 0 -1\nv 2 0 1\nv 0 2 1\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
  const Scene scene = resolved(parse(flat + R"([[solid]]
mesh = { file = "a.obj", scale = 2, rotate = 90, translate = [5, 6] }
[[solid]]
mesh.vertices = [[0, 0, -1], [2, 0, 1], [0, 2, 1], [0, 0, 1]]
mesh.triangles = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]
mesh.scale = [2, 2]
mesh.rotate = [0, 0, 90]
mesh.translate = [5, 6, 0])"));
  EXPECT_EQ(std::get<Mesh>(scene.solids.at(0).shape).file, absolute("a.obj"));
  for (const Solid& solid : scene.solids) {
    EXPECT_EQ(bounds_of(solid.shape, 2).min, (Vector{3, 6, 0}));
    EXPECT_EQ(bounds_of(solid.shape, 2).max, (Vector{5, 8, 0}));
  }
  EXPECT_NO_THROW(check_scene(scene));
}

TEST_F(ResolvedScene, PassesTheCheckWithoutItsFiles) {
  write("m.csv", "t,x,y,angle\n0,1,2,3\n1,4,5,6\n");
  const Scene scene = parse(everything);
  std::filesystem::remove("m.csv");
  EXPECT_NO_THROW(check_scene(scene));
}

Scene built_in_code() {
  Scene scene{.spacing = 0.1, .duration = 1};
  scene.fluids.push_back({.shape = Box{{0, 0, 0}, {1, 1, 1}}, .within = 0});
  scene.solids.push_back({.shape = Sphere{{0, 0, 0}, 2}, .container = true});
  scene.emitters.push_back({.opening = {.direction = {1, 0, 0}, .size = {1, 1}}});
  return scene;
}

void expect_unsound(const std::function<void(Scene&)>& spoil, const std::string& phrase) {
  Scene scene = built_in_code();
  spoil(scene);
  EXPECT_TRUE(refuses([&] { check_scene(scene); }, "scene", phrase)) << phrase;
}

TEST(SceneInCode, NeedsNoNamesAndNoOutput) { EXPECT_NO_THROW(check_scene(built_in_code())); }

TEST(SceneInCode, IsHeldToTheRulesOfAFile) {
  expect_unsound([](Scene& s) { s.spacing = NAN; }, "spacing is nan");
  expect_unsound([](Scene& s) { s.dimensions = 7; }, "write 2 or 3");
  expect_unsound([](Scene& s) { s.material.density = -1; }, "density is -1");
  expect_unsound([](Scene& s) { s.solids[0].container = false; }, "container = true");
  expect_unsound([](Scene& s) { s.solids[0].body = Body{}; }, "a density or a mass");
  expect_unsound([](Scene& s) { s.gravity_variation.times = {0, 1}; }, "one for each time");
  const auto spoiled = [](double time, double value) {
    return [=](Scene& s) {
      s.gravity_variation.times = {0, 1, 2, time, 4};
      s.gravity_variation.values = {{}, {}, {}, {0, value, 0}, {}};
    };
  };
  expect_unsound(spoiled(3, -1e7), "gravity_variation.y.3 is -1");
  expect_unsound(spoiled(3, NAN), "gravity_variation.y.3 is nan");
  expect_unsound(spoiled(2, 0), "make the times rise");
  expect_unsound([](Scene& s) { s.emitters[0].speed = -1; }, "emitter.0.speed is -1");
}

TEST(SceneInCode, IsRefusedForWhatAFileCannotSay) {
  const auto cloud = std::make_shared<Cloud>(Cloud{.positions = {{5, 5, 5}}});
  expect_unsound([](Scene& s) { s.dimensions = 2; }, "{0, -9.81, 0}");
  expect_unsound([](Scene& s) { s.dimensions = 2, s.gravity = {}; },
                 "fluid.0.box.max is a list of 3");
  expect_unsound([](Scene& s) { s.fluids[0].within = 1; }, "solid 1, of 1");
  expect_unsound([](Scene& s) { s.solids[0].shape = Mesh{}; }, "no surface");
  expect_unsound([](Scene& s) { s.emitters[0].opening.direction = {2, 0, 0}; }, "no unit vector");
  expect_unsound([&](Scene& s) { s.fluids[0].cloud = cloud; }, "no box around its cloud");
}

}  // namespace
}  // namespace riada
