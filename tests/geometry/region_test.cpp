#include "geometry/region.hpp"

#include <random>

#include "meshes.hpp"

namespace riada {
namespace {

TEST(Region, MeasuresFromTheSurface) {
  const Region ball(Sphere{{1, 0, 0}, 0.5}, Scene{});
  EXPECT_DOUBLE_EQ(ball.distance({{3, 0, 0}}), 1.5);
  EXPECT_DOUBLE_EQ(ball.distance({{1.25, 0, 0}}), -0.25);
}

void expect_the_same_as_a_box(const Scene& scene, const Box& box, bool container) {
  Box flat = box;
  if (scene.dimensions == 2) flat.min[2] = flat.max[2] = 0;
  const Region exact(flat, scene, container);
  const Region mesh(meshed(box, {}, scene.dimensions), scene, container);
  std::mt19937 random(2);
  std::uniform_real_distribution<double> coordinate(-0.5, 1.5);
  for (int k = 0; k < 2000; ++k) {
    const auto any = [&](int a) { return a < scene.dimensions ? coordinate(random) : 0; };
    const Point point = Point::of(any);
    ASSERT_NEAR(mesh.distance(point), exact.distance(point), 1e-9);
    ASSERT_EQ(mesh.side(point, 0.1), exact.side(point, 0.1));
    ASSERT_LT(length(mesh.cleared(point, 0.1) - exact.cleared(point, 0.1)), 1e-9);
    if (exact.side(point) > 0) continue;
    const Point way = scene.domain ? along_axis(1) : direction_of(Point::of(any));
    ASSERT_NEAR(mesh.exit(point, way), exact.exit(point, way), 1e-9);
  }
}

TEST(Region, OfAMeshedBoxIsThatOfTheBox) {
  for (const int dimensions : {2, 3})
    expect_the_same_as_a_box(scene_at(0.1, dimensions), unit_box, false);
}

TEST(Region, OfAMeshRepeatsAndOpensAlongAPeriodicAxis) {
  for (const int dimensions : {2, 3}) {
    Scene scene = scene_at(0.1, dimensions);
    scene.domain = {unit_box, {true, false, false}};
    for (const bool container : {false, true}) {
      expect_the_same_as_a_box(scene, unit_box, container);
      expect_the_same_as_a_box(scene, {{0.1, 0, 0}, {0.6, 1, 1}}, container);
    }
  }
}

TEST(Region, OfAMeshIsNeverClearWithinItsBounds) {
  const Convex<double, 3> convex = Region(meshed(unit_box), Scene{}).convex();
  EXPECT_LT(convex.clearance({}), 0);
  EXPECT_DOUBLE_EQ(convex.clearance({{2, 0, 0}}), 1.5);
}

TEST(Region, ClearsNoPointThroughASheet) {
  const auto sheet = [](double z) { return triangles_of(Box{{0, 0, z}, {1, 1, z}}, 2); };
  const Region gap(make_mesh(joined(sheet(0), sheet(0.02))), Scene{});
  EXPECT_DOUBLE_EQ(gap.cleared({{0.5, 0.4, 0.005}}, 0.05)[2], 0.005);
}

}  // namespace
}  // namespace riada
