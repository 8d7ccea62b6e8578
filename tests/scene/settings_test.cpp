#include "helpers.hpp"

namespace riada {
namespace {

void expect_refused(const std::string& setting, const std::string& phrase,
                    const std::string& text = minimal) {
  const std::string source = "--set " + setting.substr(0, setting.find('='));
  EXPECT_TRUE(refuses([&] { parse(text, {setting}); }, source, phrase)) << setting;
}

TEST(Setting, TheLastOneWins) {
  const Scene scene = parse(minimal, {"spacing=0.5", "duration = 10", "spacing=0.25"});
  EXPECT_EQ(scene.spacing, 0.25);
  EXPECT_EQ(scene.spacing_source, "--set spacing");
  EXPECT_EQ(scene.output.frame_interval, 0.1);
}

TEST(Setting, MakesMissingTables) {
  const Scene scene = parse(minimal, {"materials.water.density=900", "solver.time_step=1e-3"});
  EXPECT_EQ(scene.material.density, 900);
  EXPECT_EQ(scene.solver.time_step_source, "--set solver.time_step");
}

TEST(Setting, TakesABareWordAsText) {
  EXPECT_EQ(parse(minimal, {"solver.method=classic"}).solver.method, Method::classic);
  EXPECT_EQ(parse(minimal, {"solver.method='classic'"}).solver.method, Method::classic);
}

TEST(Setting, ReachesIntoLists) {
  const Scene scene = parse(minimal, {"fluid.0.velocity=[1,2,3]", "fluid[0].velocity[1]=7"});
  EXPECT_EQ(scene.fluids.at(0).velocity, (Vector{1, 7, 3}));
  EXPECT_EQ(scene.fluids.at(0).source, "a.toml:3");
}

TEST(Setting, AddsBlocks) {
  const Scene scene = parse(minimal, {"fluid.1={sphere={center=[0,0,9],radius=1}}",
                                      "probe.0.name==a,b", "probe.0.at=[0,0,1]"});
  EXPECT_EQ(scene.fluids.at(1).source, "--set fluid.1");
  EXPECT_EQ(scene.probes.at(0).name, "=a,b");
}

TEST(Setting, IsBlamedForItsValue) {
  expect_refused("spacing=-1", "spacing is -1");
  expect_refused("spacing=0,01", "write a number");
  expect_refused("spacing=", "write a number");
  expect_refused("gravity=[0,0,nan]", "gravity.2 is nan");
  expect_refused("gravity=[0,0", "as in TOML");
  expect_refused("spacing=1\nduration=1", "more than one value");
}

TEST(Setting, IsBlamedForItsKey) {
  expect_refused("spacing", "KEY=VALUE");
  expect_refused("solver..method=classic", "KEY=VALUE");
  expect_refused("solvr.method=classic", R"(nearest is "solver")");
  expect_refused("spacing.x=1", "plain value");
  expect_refused("fluid.2.velocity=[0,0,0]", R"(no entry "2")");
  expect_refused("fluid.velocity=[0,0,0]", "count from 0");
  expect_refused("probe.name=p", "probe.0");
}

TEST(Setting, IsBlamedForAConflictWithTheFile) {
  expect_refused("fluid.0.box.min.0=5", "make max greater than min");
  expect_refused("solver.method=classic", "sound_speed", minimal + "[solver]\nsound_speed = 9");
  expect_refused("duration=1e7", "frames", minimal + "[output]\nframe_interval = 1");
}

}  // namespace
}  // namespace riada
