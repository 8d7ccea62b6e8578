#include "geometry/filling.hpp"

#include "meshes.hpp"

namespace riada {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Scene with(Scene scene, const std::vector<Shape>& fluids, const std::vector<Solid>& solids = {}) {
  for (const Shape& shape : fluids) scene.fluids.push_back({.shape = shape, .source = "a.toml:3"});
  scene.solids = solids;
  for (Solid& solid : scene.solids) solid.source = "a.toml:7";
  return scene;
}

Solid tank(const Shape& shape) { return {.shape = shape, .container = true}; }

void expect_same_seeds(const Filling& found, const Filling& expected) {
  ASSERT_EQ(found.seeds.size(), expected.seeds.size());
  for (std::size_t k = 0; k < found.seeds.size(); ++k) {
    ASSERT_LT(length(found.seeds[k].position - expected.seeds[k].position), 1e-9);
    ASSERT_NEAR(found.seeds[k].head, expected.seeds[k].head, 1e-5);
  }
  EXPECT_EQ(found.warnings, expected.warnings);
}

TEST(Filling, OfMeshedBoxesIsThatOfTheBoxes) {
  for (const int dimensions : {2, 3}) {
    const auto filled = [&](bool as_mesh) {
      const auto shape = [&](Box box) -> Shape {
        if (as_mesh) return meshed(box, {}, dimensions);
        if (dimensions == 2) box.max[2] = 0;
        return box;
      };
      return fill(with(scene_at(0.03, dimensions), {shape({{0, 0, 0}, {0.9, 0.6, 0.6}})},
                       {tank(shape({{0, 0, 0}, {1, 0.605, 1}})),
                        {.shape = shape({{0.1, 0, 0}, {0.26, 0.2, 0.17}})}}));
    };
    expect_same_seeds(filled(true), filled(false));
  }
  EXPECT_THAT(fill(with(scene_at(0.05), {meshed(Box{{0, 0, 0}, {0.6, 0.6, 0.6}})})).seeds,
              SizeIs(1728));
}

TEST(Filling, FindsItsWayAmongManyBlocksAndSolids) {
  std::vector<Shape> layers;
  std::vector<Solid> solids{tank(Box{{0, 0, 0}, {4, 4, 0}})};
  for (int k = 0; k < 20; ++k) {
    layers.emplace_back(Box{{0, 0.1 * k, 0}, {4, 0.1 * (k + 1), 0}});
    solids.push_back({.shape = Box{{0.2 * k, 0, 0}, {0.2 * k + 0.1, 0.5, 0}}});
  }
  const Filling layered = fill(with(scene_at(0.05, 2), layers, solids));
  EXPECT_THAT(layered.seeds, SizeIs(80 * 40 - 20 * 2 * 10));
  for (const Seed& seed : layered.seeds)
    ASSERT_NEAR(seed.head, 9.81 * (2 - seed.position[1]), 1e-4);
}

TEST(Filling, GivesEachDepthItsHead) {
  const Scene scene = with(scene_at(0.025), {Box{{0, 0, 0}, {1, 1, 0.9}}}, {tank(unit_box)});
  for (const Seed& seed : fill(scene).seeds)
    ASSERT_NEAR(seed.head, 9.81 * (0.9 - seed.position[2]), 1e-5);
}

TEST(Filling, RestsOnAWallThinnerThanHalfASpacing) {
  const Filling filling = fill(
      with(scene_at(0.005), {Cylinder{{0, 0, 0}, {0, 0, 0.06}, 0.04}}, {{.shape = thin_cup()}}));
  EXPECT_NEAR(filling.seeds.size(), std::numbers::pi * 64 * 12, 100);
  for (const Seed& seed : filling.seeds) {
    ASSERT_LT(std::hypot(seed.position[0], seed.position[1]), 0.0376);
    ASSERT_NEAR(seed.head, 9.81 * (0.06 - seed.position[2]), 1e-5);
  }
}

TEST(Filling, NamesAHoleThatItCaps) {
  Triangles holed = triangles_of(unit_box, 3);
  holed.corners.pop_back();
  const Filling filling = fill(with(scene_at(0.1), {make_mesh(holed)}));
  EXPECT_THAT(filling.seeds, SizeIs(1000));
  EXPECT_THAT(filling.warnings, ElementsAre(AllOf(HasSubstr("a.toml:3"), HasSubstr("capped"),
                                                  HasSubstr("at (0.5, 0.5, 0)"))));
}

TEST(Filling, SaysWhatBecameOfAWidelyOpenMesh) {
  const Mesh tray = make_mesh(without_face(triangles_of(unit_box, 3), 2, 1));
  for (const bool container : {false, true}) {
    const Filling filling =
        fill(with(scene_at(0.1), {unit_box}, {{.shape = tray, .container = container}}));
    EXPECT_THAT(filling.seeds, SizeIs(1000));
    EXPECT_THAT(filling.warnings, ElementsAre(HasSubstr(container ? "with a cap" : "a sheet")));
    EXPECT_EQ(filling.sealed, container);
  }
}

TEST(Filling, TakesAPeriodicPipeWithoutEndsAsItIs) {
  const Mesh pipe = make_mesh(without_face(without_face(triangles_of(unit_box, 3), 0, 0), 0, 1));
  Scene scene = with(scene_at(0.1), {unit_box}, {tank(pipe)});
  scene.domain = {unit_box, {true, false, false}};
  const Filling filling = fill(scene);
  EXPECT_THAT(filling.seeds, SizeIs(1000));
  EXPECT_THAT(filling.warnings, IsEmpty());
  EXPECT_TRUE(filling.sealed);
}

TEST(Filling, IsSealedWithoutAFreeSurface) {
  const auto sealed = [](const std::vector<Shape>& fluids, const Shape& container) {
    return fill(with(scene_at(0.05), fluids, {tank(container)})).sealed;
  };
  const Box lower{{0, 0, 0}, {1, 1, 0.5}};
  EXPECT_TRUE(sealed({unit_box}, unit_box));
  EXPECT_TRUE(sealed({Sphere{{}, 0.5}}, Sphere{{}, 0.5}));
  EXPECT_TRUE(sealed({lower, Box{{0, 0, 0.5}, {1, 1, 1}}}, unit_box));
  EXPECT_TRUE(sealed({unit_box}, Box{{0, 0, 0}, {1, 1, 1.04}}));
  EXPECT_FALSE(sealed({unit_box}, Box{{0, 0, 0}, {1, 1, 1.1}}));
  EXPECT_FALSE(sealed({lower}, unit_box));
  EXPECT_FALSE(sealed({}, unit_box));
}

TEST(Filling, IsSealedBetweenAnInletAndAnOutlet) {
  Scene scene = with(scene_at(0.1, 2), {Box{{0, 0}, {3, 1}}}, {tank(Box{{-1, 0}, {4, 1}})});
  scene.emitters.push_back({.opening = {{0, 0.5}, {1, 0}, {1, 0}}});
  EXPECT_FALSE(fill(scene).sealed);
  scene.outlets.push_back({.opening = {{3, 0.5}, {1, 0}, {1, 0}}});
  EXPECT_TRUE(fill(scene).sealed);
  scene.emitters[0].opening.size[0] = 0.5;
  EXPECT_FALSE(fill(scene).sealed);
}

TEST(Filling, HasNoEnclosureIfAnEmitterLiesOutsideIt) {
  Scene scene = with(scene_at(0.1), {}, {tank(unit_box)});
  scene.emitters.push_back({.opening = {{0.5, 0.5, 1}, {0, 0, -1}, {0.3, 0.3}}});
  EXPECT_TRUE(fill(scene).enclosure);
  scene.emitters[0].opening.center[2] = 2;
  EXPECT_FALSE(fill(scene).enclosure);
}

/// The particles of a box, each with the velocity (1, 0, 0).
Fluid cloud_in(const Box& box, double spacing) {
  Cloud cloud;
  for (const Seed& seed : fill(with(scene_at(spacing), {box})).seeds)
    cloud.positions.push_back(vector_of(seed.position));
  cloud.velocities.assign(cloud.positions.size(), {1, 0, 0});
  return {.shape = box, .cloud = std::make_shared<Cloud>(cloud), .source = "a.toml:3"};
}

TEST(Cloud, SeedsAsTheBlockThatItCameFrom) {
  const Box water{{0, 0, 0}, {1, 1, 0.5}};
  Scene scene = with(scene_at(0.1), {water}, {tank(unit_box)});
  const Filling expected = fill(scene);
  scene.fluids[0] = cloud_in(water, 0.1);
  scene.fluids[0].velocity = {2, 3, 0};
  expect_same_seeds(fill(scene), expected);
  EXPECT_EQ(vector_of(fill(scene).seeds[7].velocity), (Vector{3, 3, 0}));
}

TEST(Cloud, SharesNoPlaceWithSolidsBlocksOrItself) {
  Scene scene = with(scene_at(0.1), {Box{{0, 0, 0}, {0.2, 1, 1}}},
                     {{.shape = Box{{0.9, -1, -1}, {2, 2, 2}}}});
  Fluid fluid = cloud_in(unit_box, 0.1);
  Cloud cloud{.positions = fluid.cloud->positions};
  cloud.positions.push_back(cloud.positions[555]);
  fluid.cloud = std::make_shared<Cloud>(cloud);
  scene.fluids.push_back(fluid);
  scene.fluids.push_back({.shape = Box{{0.25, 0.05, 0.05}, {0.85, 0.95, 0.95}}});
  const Filling filling = fill(scene);
  EXPECT_THAT(filling.seeds, SizeIs(900));
  EXPECT_THAT(filling.warnings,
              ElementsAre(HasSubstr("100 particles of this fluid lie inside a solid"),
                          HasSubstr("200 particles of this fluid lie in an earlier block"),
                          HasSubstr("1 particles of this fluid lie at the spot"),
                          HasSubstr("486 particles of this fluid lie in an earlier block")));
}

TEST(Cloud, OfAnotherSpacingIsRefused) {
  for (const double spacing : {0.05, 0.2}) {
    Scene scene = scene_at(spacing);
    scene.fluids.push_back(cloud_in(unit_box, 0.1));
    EXPECT_THAT([&] { fill(scene); }, refuses_with("a.toml:3", "spacing = 0.1,"));
  }
}

TEST(Cloud, InOneFlatLayerMayBeSeparateDrops) {
  const Fluid layer = cloud_in({{0, 0, 0}, {1, 1, 0.1}}, 0.1);
  const auto rain = [&](double spacing) {
    Scene scene = scene_at(spacing);
    scene.fluids.push_back(layer);
    scene.fluids[0].shape = Box{{0, 0, 0.05 - spacing / 2}, {1, 1, 0.05 + spacing / 2}};
    return fill(scene);
  };
  EXPECT_THAT(rain(0.04).seeds, SizeIs(100));
  EXPECT_THAT([&] { rain(0.01); }, refuses_with("a.toml:3", "spacing = 0.1"));
  EXPECT_THAT([&] { rain(0.2); }, refuses_with("a.toml:3", "spacing = 0.1"));
}

TEST(MeshSize, InMillimetresIsRefusedWithBothSizes) {
  const Mesh millimetres = meshed(Box{{0, 0, 0}, {160, 400, 160}});
  Scene scene = with(scene_at(0.01), {meshed(unit_box)}, {{.shape = millimetres}});
  EXPECT_THAT([&] { require_plausible_meshes(scene); },
              refuses_with("a.toml:7", "400 m across", "scene is 1 m", "scale = 0.001"));
  EXPECT_THAT([&] { require_plausible_meshes(with(scene_at(0.01), {millimetres})); },
              refuses_with("400 m across", "spacing is 0.01 m", "scale = 0.001"));
  scene.domain = Domain{Box{{0, 0, 0}, {400, 400, 400}}};
  EXPECT_NO_THROW(require_plausible_meshes(scene));
}

TEST(MeshSize, BelowASpacingOrWithoutRoomIsRefused) {
  const Mesh speck = meshed(unit_box, {.scale = {0.001, 0.001, 0.001}});
  EXPECT_THAT([&] { require_plausible_meshes(with(scene_at(0.01), {speck})); },
              refuses_with("only 0.001 m", "scale"));
  const Mesh flat = make_mesh(triangles_of(unit_box, 2));
  EXPECT_THAT([&] { require_plausible_meshes(with(scene_at(0.01), {}, {tank(flat)})); },
              refuses_with("a.toml:7", "flat"));
}

}  // namespace
}  // namespace riada
