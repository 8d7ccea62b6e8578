#include "helpers.hpp"

namespace riada {
namespace {

TEST(BadScene, UnknownKeyGivesTheNearest) {
  expect_refused("spaceing = 1", 1, R"(unknown key "spaceing"; the nearest is "spacing")");
  expect_refused("\nDURATION = 1", 2, R"(nearest is "duration")");
  expect_refused(minimal + "[[probes]]", 5, R"(nearest is "probe")");
  expect_refused(minimal + "[materials.water]\nviscosity = 1", 6, R"(is "kinematic_viscosity")");
  expect_refused(minimal + "[[solid]]\nsphere.centre = 1", 6, R"(nearest is "center")");
}

TEST(BadScene, MissingKey) {
  expect_refused("", 1, "spacing is missing");
  expect_refused("spacing = 1", 1, "duration is missing");
  expect_refused("spacing = 1\nduration = 1", 1, "[[fluid]] block");
  expect_refused(minimal + "[domain]\nmin = [0, 0, 0]", 5, "domain.max is missing");
  expect_refused(minimal + "[[probe]]\nat = [0, 0, 0]", 5, "probe.0.name is missing");
}

TEST(BadScene, WrongType) {
  expect_refused("spacing = '0.1'", 1, R"(is the text "0.1"; write a number)");
  expect_refused("spacing = true", 1, "is true; write a number");
  expect_refused("solver = 'classic'\n" + minimal, 1, "write one table");
  expect_refused("spacing = 1\nduration = 1\n[fluid]", 3, "write [[fluid]]");
  expect_refused(minimal + "material = 1", 5, "a name in quotes");
  expect_refused(minimal + "[solver]\nmethod = 'pbf'", 6, R"(write "wcsph" or "classic")");
  expect_refused(minimal + "[[solid]]\ncontainer = 1\nsphere = { center = [0, 0, 0], radius = 1 }",
                 6, "true or false");
}

TEST(BadScene, VectorOfTheWrongLength) {
  expect_refused("gravity = [0, -9.81]\n" + minimal, 1, "[x, y, z], since dimensions = 3");
  expect_refused("dimensions = 2\n" + minimal, 5, "[x, y], since dimensions = 2");
}

TEST(BadScene, NumberOutOfRange) {
  const std::string density = minimal + "[materials.oil]\ndensity = ";
  const std::string radius = minimal + "[[solid]]\nsphere.center = [0, 0, 0]\nsphere.radius = ";
  for (const std::string value : {"0", "-1", "nan", "inf", "1e-30", "1e30"}) {
    expect_refused("spacing = " + value, 1, "from 1e-07 to 10000 m");
    expect_refused("spacing = 1\nduration = " + value, 2, "duration is");
    expect_refused(density + value, 6, "density is");
    expect_refused(radius + value, 7, "radius is");
  }
  for (const std::string value : {"1", "2.5", "4"}) {
    expect_refused("dimensions = " + value, 1, "write 2 or 3");
  }
  expect_refused(minimal + "velocity = [0,\nnan, 0]", 6, "fluid.0.velocity.1 is nan");
  expect_refused(minimal + "[materials.water]\nkinematic_viscosity = -1", 6, "from 0 to");
  expect_refused(minimal + "[solver]\nsupport = 1.7", 6, "from 1.8 to 4");
}

TEST(BadScene, Shapes) {
  expect_refused(minimal + "[[solid]]", 5, "solid.0 has no shape");
  expect_refused(minimal + "sphere = { center = [0, 0, 0], radius = 1 }", 5, "second shape");
  expect_refused(minimal + "[[solid]]\nbox = { min = [0, 1, 0], max = [1, 1, 1] }", 6, "along y");
  expect_refused(minimal + "[[solid]]\ncylinder = { from = [1, 1, 1], to = [1, 1, 1], radius = 1 }",
                 6, "give the cylinder a length");
}

TEST(BadScene, Meshes) {
  const std::string mesh =
      minimal + "[[solid]]\nmesh.vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]\n";
  expect_refused(mesh, 6, "triangles is missing");
  expect_refused(mesh + "mesh.triangles = [[1, 2, 3]]", 7, "count from 0");
  expect_refused(mesh + "mesh.triangles = [[0, 1, 1.5]]", 7, "a whole number");
  expect_refused(mesh + "mesh.triangles = [[0, 1, 2, 0]]", 7, "three vertices");
  expect_refused(mesh + "mesh.triangles = [[0, 0, 0]]", 6, "is unusable");
  expect_refused(mesh + "mesh.scale = 0", 7, "is zero");
  expect_refused(minimal + "[[solid]]\nmesh.file = 'hull.stl'", 6, "is not a file");
}

TEST(BadScene, KeyOfTheOtherMethod) {
  expect_refused(minimal + "[solver]\nstiffness = 1", 6, R"("classic" only)");
  expect_refused(minimal + "[solver]\nmethod = 'classic'\nsound_speed = 1", 7, R"("wcsph" only)");
}

TEST(BadScene, Materials) {
  expect_refused(minimal + "material = 'oil'", 5, "[materials.oil]");
  const std::string oil = R"([[fluid]]
sphere = { center = [0, 0, 0], radius = 1 }
material = "oil"
[materials.oil]
)";
  expect_refused(minimal + oil + "density = 9", 7, "within a factor of 100");
  expect_refused(minimal + oil + "density = 900\n[solver]\nmethod = 'classic'", 7,
                 "\"wcsph\" or \"dfsph\"");
  EXPECT_NO_THROW(parse(minimal + oil, {"solver.method=classic"}));  // It is water by another name.
  expect_refused(minimal + "[materials.water]\nsurface_tension = 1\n[solver]\nmethod = 'classic'",
                 6, "\"wcsph\" or \"dfsph\"");
}

TEST(BadScene, SolidNames) {
  const std::string ball = "[[solid]]\nname = 'b'\nsphere = { center = [0, 0, 0], radius = 1 }\n";
  expect_refused(minimal + "within = 'tank'", 5, "container = true");
  expect_refused(minimal + "within = 'b'\n" + ball, 5, "container = true");
  expect_refused(minimal + ball + ball, 9, "clashes with solid.0.name");
}

TEST(BadScene, ProbeNames) {
  const auto probe = [](const std::string& name) {
    return "[[probe]]\nname = \"" + name + "\"\ntype = 'velocity'\nat = [0, 0, 0]\n";
  };
  expect_refused(minimal + probe(""), 6, "a name in quotes");
  expect_refused(minimal + probe(R"(a\nb)"), 6, "on one line");
  expect_refused(minimal + probe("time"), 6, "time column");
  expect_refused(minimal + probe("v") + probe("v"), 10, R"(both need "v")");
  expect_refused(minimal + probe("v") + probe("v_x"), 10, R"(both need "v_x")");
  expect_refused(minimal + probe("v_z") + probe("v"), 10, R"(both need "v_z")");
}

TEST(BadScene, TooMuchOutput) {
  expect_refused(minimal + "[output]\nframe_interval = 1.9e-6", 6, "write 2e-06 or more");
  expect_refused(minimal + "[output]\nprobe_interval = 1.9e-7", 6, "10000000 rows");
  expect_refused(minimal + "[output]\nprobe_interval = 0", 6, "probe_interval is 0");
  EXPECT_EQ(parse(minimal + "[output]\nframe_interval = 2e-6").output.frame_interval, 2e-6);
}

TEST(BadScene, NotToml) {
  expect_refused("spacing = 1\nduration = 0,5", 2, "valid TOML");
  expect_refused("spacing = 1\nspacing = 2", 2, "valid TOML");
  expect_refused("spacing = 1\n# presi\xF3n\n", 2, "UTF-8");
}

TEST(BadScene, DeepNesting) {
  expect_refused("a = " + std::string(100'000, '['), 1, "nested");
  std::string key;
  while (key.size() < 1'000'000) key += "a.";
  expect_refused("\n" + key + "a = 1", 2, "less deeply");
  for (const std::string part : {"1.", "1.1-", "\",\".", "\",1.1\"."}) {
    std::string numbers;
    while (numbers.size() < 100'000) numbers += part;
    expect_refused(numbers + "a = 1", 1, "less deeply");
  }
}

}  // namespace
}  // namespace riada
