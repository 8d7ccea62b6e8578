// Solids that move, gravity that varies, and openings.

#include <gmock/gmock.h>

#include "helpers.hpp"

namespace riada {
namespace {

using testing::ElementsAre;

/// Its next line is the 8th.
const std::string ball =
    minimal + "[[solid]]\nname = 'b'\nsphere = { center = [0, 0, 0], radius = 1 }\n";
/// Likewise.
const std::string disc = flat + "[[solid]]\nsphere = { center = [0, 0], radius = 1 }\n";
/// Its next line is the 6th.
const std::string nozzle = R"(spacing = 0.1
duration = 2
[[emitter]]
rectangle = { center = [1, 2, 3], size = [0.2, 0.4] }
direction = [0, 3, -4]
)";

Solid solid_of(const std::string& text) { return parse(text).solids.at(0); }
Body body_of(const std::string& text) { return solid_of(text).body.value_or(Body{}); }

TEST(Solid, StandsStillByDefault) { EXPECT_FALSE(solid_of(ball).moves()); }

TEST(Solid, BecomesAFreeBody) {
  const Body body = body_of(ball + "density = 500\nlock = ['x', 'rz']\ninertia = [1, 2, 3]");
  EXPECT_EQ(body.density, 500);
  EXPECT_FALSE(body.mass);
  EXPECT_THAT(body.locked, ElementsAre(true, false, false, false, false, true));
  EXPECT_EQ(body.inertia, (std::array<Vector, 3>{{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}}));
  EXPECT_EQ(body_of(ball + "mass = 2\ninertia = [[2, -1, 0], [-1, 2, 0], [0, 0, 3]]").inertia,
            (std::array<Vector, 3>{{{2, -1, 0}, {-1, 2, 0}, {0, 0, 3}}}));
}

TEST(Solid, TurnsAboutZIn2D) {
  EXPECT_EQ(solid_of(disc + "angular_velocity = 90").angular_velocity, (Vector{0, 0, 90}));
  EXPECT_EQ(body_of(disc + "mass = 1\ninertia = 4").inertia.value_or(std::array<Vector, 3>{})[2][2],
            4);
  EXPECT_EQ(solid_of(disc + "oscillate = { rotate = 5, period = 2 }").rotation.amplitude,
            (Vector{0, 0, 5}));
  EXPECT_THAT(solid_of(disc + "motion = { time = [0, 1], angle = [0, 7] }").rotation.values,
              ElementsAre(Vector{}, Vector{0, 0, 7}));
}

TEST(Solid, SlidesOscillatesAndFollowsATable) {
  const Solid solid = solid_of(ball + R"(center = [0, 0, 1]
velocity = [1, 0, 0]
slide = { velocity = [2, 0, 0], face = "-y" }
oscillate = [{ translate = [0, 0, 3], period = 4 }, { rotate = [5, 0, 0], period = 6, phase = 90 }]
motion = { time = [0, 1], y = [0, 2] })");
  EXPECT_EQ(solid.center, (Vector{0, 0, 1}));
  EXPECT_EQ(solid.velocity, (Vector{1, 0, 0}));
  EXPECT_EQ(solid.slide.velocity, (Vector{2, 0, 0}));
  EXPECT_EQ(solid.slide.face, (Vector{0, -1, 0}));
  EXPECT_EQ(solid.translation.amplitude, (Vector{0, 0, 3}));
  EXPECT_EQ(solid.translation.period, 4);
  EXPECT_EQ(solid.rotation.period, 6);
  EXPECT_EQ(solid.rotation.phase, 90);
  EXPECT_THAT(solid.translation.values, ElementsAre(Vector{}, Vector{0, 2, 0}));
  EXPECT_THAT(solid.rotation.times, ElementsAre());
}

TEST(Solid, TakesALongTableOnOneLine) {
  std::string times = "0.5";
  for (int row = 1; row < 1000; ++row) times += ", " + std::to_string(row) + ".5";
  EXPECT_EQ(solid_of(ball + "motion = { time = [" + times + "], x = [" + times + "] }")
                .translation.times.back(),
            999.5);
}

TEST(BadSolid, Contradictions) {
  expect_refused(ball + "density = 1\nmass = 1", 9, "remove one of the two");
  expect_refused(ball + "mass = 1\noscillate = { translate = [1, 0, 0], period = 1 }", 9,
                 "free body");
  expect_refused(ball + "density = 1\nmotion = { time = [0, 1], x = [0, 1] }", 9, "free body");
  expect_refused(ball + "lock = ['x']", 8, "a density or a mass");
  expect_refused(ball + "inertia = [1, 1, 1]", 8, "a density or a mass");
  expect_refused(ball + "container = true\ndensity = 1", 9, "give its mass");
  expect_refused(ball + "slide = { velocity = [0, 1, 0], face = '+y' }", 8, "along the face");
  expect_refused(ball + "wall = 'free-slip'\nslide.velocity = [0, 1, 0]", 9, "free-slip");
}

TEST(BadSolid, Inertia) {
  expect_refused(ball + "mass = 1\ninertia = [1, 0, 1]", 9, "positive definite");
  expect_refused(ball + "mass = 1\ninertia = [[1, 2, 0], [2, 1, 0], [0, 0, 1]]", 9,
                 "positive definite");
  expect_refused(ball + "mass = 1\ninertia = [[2, 1, 0], [0, 2, 0], [0, 0, 1]]", 9, "symmetric");
}

TEST(BadSolid, AxesThat2DLacks) {
  expect_refused(disc + "angular_velocity = [0, 0, 1]", 8, "one number, about z");
  expect_refused(disc + "mass = 1\nlock = ['rx']", 9, "since dimensions = 2");
  expect_refused(disc + "slide = { velocity = [1, 0], face = '+z' }", 8, R"("+y" or "-y")");
  expect_refused(disc + "motion = { time = [0, 1], z = [0, 1] }", 8, "dimensions = 2");
}

TEST(BadSolid, Motion) {
  expect_refused(ball + "oscillate = { period = 1 }", 8, "no amplitude");
  expect_refused(ball + "oscillate = { translate = [1, 0, 0] }", 8, "period is missing");
  expect_refused(ball + "motion = {}", 8, "give it a file");
  expect_refused(ball + "motion = { time = [0, 1] }", 8, "nothing else");
  expect_refused(ball + "motion = { time = [0], x = [0] }", 8, "two rows");
  expect_refused(ball + "motion = { time = [0, 1], x = [0] }", 8, "one for each time");
  expect_refused(ball + "motion = { time = [1,\n1], x = [0, 1] }", 9, "make the times rise");
  expect_refused(ball + "motion = { time = [0, 1], angle = [0, 1] }", 8, "rx, ry or rz");
  expect_refused(ball + "motion = { file = 'm.csv', x = [0] }", 8, "beside a file");
  expect_refused(ball + "motion = { file = 'missing.csv' }", 8, "is not a file");
  expect_refused(ball + "motion = [{ time = [0, 1], x = [0, 1] },\n{ time = [0, 1], y = [0, 1] }]",
                 9, "once");
}

TEST(Gravity, VariesAsASineAndByATable) {
  const Variation variation = parse(flat + R"([gravity_variation]
amplitude = [1, 0]
period = 2
time = [0, 1]
y = [0, 3])")
                                  .gravity_variation;
  EXPECT_EQ(variation.amplitude, (Vector{1, 0, 0}));
  EXPECT_EQ(variation.period, 2);
  EXPECT_THAT(variation.values, ElementsAre(Vector{}, Vector{0, 3, 0}));
  EXPECT_FALSE(parse(flat).gravity_variation.varies());
  expect_refused(flat + "[gravity_variation]\nperiod = 1", 6, "amplitude is missing");
}

TEST(Emitter, IsEnoughForAScene) {
  const Scene scene =
      parse(nozzle +
            "speed = 2\nstart = 0.5\nstop = 1\nmaterial = 'oil'\n[materials.oil]\ndensity = 900");
  const Emitter& emitter = scene.emitters.at(0);
  EXPECT_EQ(emitter.opening.center, (Vector{1, 2, 3}));
  EXPECT_EQ(emitter.opening.direction, (Vector{0, 0.6, -0.8}));
  EXPECT_THAT(emitter.opening.size, ElementsAre(0.2, 0.4));
  EXPECT_EQ(emitter.speed, 2);
  EXPECT_EQ(emitter.start, 0.5);
  EXPECT_EQ(emitter.stop, 1);
  EXPECT_EQ(emitter.source, "a.toml:3");
  EXPECT_EQ(scene.material.density, 900);
}

TEST(Emitter, TakesItsSpeedFromATable) {
  const Emitter emitter =
      parse(nozzle + "speed = { time = [0, 1], speed = [0, 2] }").emitters.at(0);
  EXPECT_EQ(emitter.speed, 0);
  EXPECT_THAT(emitter.variation.values, ElementsAre(Vector{}, Vector{2, 0, 0}));
}

TEST(BadEmitter, SpeedTimesAndDirection) {
  expect_refused(nozzle, 3, "speed is missing");
  expect_refused(nozzle + "speed = -1", 6, "from 0 to");
  expect_refused(nozzle + "speed = { time = [0, 1], speed = [1, -2] }", 6, "-2 m/s at 1 s");
  expect_refused(nozzle + "speed = { mean = 1, amplitude = 2, period = 1 }", 6, "-1 m/s");
  expect_refused(nozzle + "speed = 1\nstart = 1\nstop = 1", 8, "not after the start");
  expect_refused(nozzle + "disc = { center = [0, 0, 0], radius = 1 }", 6, "second shape");
  expect_refused(flat + "[[outlet]]\ndisc = { center = [0, 0], radius = 1 }\ndirection = [0, 0]", 8,
                 "is zero");
}

TEST(Scene, ReadsOutletsSinksAndAbsorbers) {
  const Scene scene = parse(flat + R"([[outlet]]
rectangle = { center = [1, 2], size = 3 }
direction = [1, 0]
level = 0.5
[[outlet]]
disc = { center = [1, 2], radius = 2 }
direction = [1, 0]
[[sink]]
box = { min = [0, 0], max = [1, 1] }
[[absorber]]
sphere = { center = [0, 0], radius = 4 })");
  EXPECT_EQ(scene.outlets.at(0).opening.size[0], 3);
  EXPECT_EQ(scene.outlets.at(0).level, 0.5);
  EXPECT_EQ(scene.outlets.at(1).opening.size[0], 4);
  EXPECT_TRUE(scene.outlets.at(1).opening.round);
  EXPECT_FALSE(scene.outlets.at(1).level);
  EXPECT_EQ(scene.sinks.at(0).source, "a.toml:13");
  EXPECT_EQ(std::get<Sphere>(scene.absorbers.at(0).shape).radius, 4);
  expect_refused(flat + "[[sink]]\nmesh.file = 'a.stl'", 7, "not for a sink");
}

TEST(Probe, ReadsALoadOrRidesOnASolid) {
  const std::string probe = ball + "[[probe]]\nname = 'p'\n";
  EXPECT_EQ(parse(probe + "type = 'torque'\nsolid = 'b'").probes.at(0).solid, 0U);
  EXPECT_EQ(parse(probe + "at = [0, 0, 1]\nsolid = 'b'").probes.at(0).solid, 0U);
  expect_refused(probe + "type = 'force'", 8, "solid is missing");
  expect_refused(probe + "type = 'force'\nsolid = 'c'", 11, "the name of a [[solid]]");
  expect_refused(probe + "type = 'force'\nsolid = 'b'\nat = [0, 0, 0]", 12, "whole solid");
  expect_refused(probe + "type = 'force'\nsolid = 'b'\n[[probe]]\nname = 'p_z'\nat = [0, 0, 0]", 13,
                 "clashes");
}

}  // namespace
}  // namespace riada
