#include "geometry/surface.hpp"

#include <random>

#include "geometry/mass.hpp"
#include "meshes.hpp"

namespace riada {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// Each triangle gets vertices of its own, each moved by up to `jitter`.
Triangles unwelded(const Triangles& welded, double jitter = 0) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> shift(-1, 1);
  Triangles loose;
  for (const auto& corners : welded.corners) {
    const auto first = static_cast<std::uint32_t>(loose.vertices.size());
    loose.corners.push_back({first, first + 1, first + 2});
    for (const std::uint32_t k : corners) {
      for (double& x : loose.vertices.emplace_back(welded.vertices[k])) x += jitter * shift(random);
    }
  }
  return loose;
}

double volume(const Triangles& triangles, int dimensions = 3) {
  return volume_of(make_mesh(triangles, {}, dimensions), dimensions);
}

void expect_unit_cube(const Triangles& triangles, std::size_t gaps = 0) {
  const Mesh mesh = make_mesh(triangles);
  EXPECT_NEAR(mass_properties(mesh, 3).volume, 1, 1e-5);
  EXPECT_NEAR(mass_properties(mesh, 3).area, 6, 1e-4);
  EXPECT_NEAR(Region(mesh, Scene{}).distance({{0.5, 0.4, 0.7}}), -0.3, 1e-5);
  EXPECT_THAT(mesh.surface->gaps(), SizeIs(gaps));
}

const Triangles cube = triangles_of(unit_box, 3);

TEST(Surface, WeldsLooseTriangles) {
  expect_unit_cube(unwelded(cube));
  expect_unit_cube(unwelded(cube, 3e-6));
}

TEST(Surface, TurnsTrianglesOutward) {
  expect_unit_cube(inside_out(cube));
  Triangles mixed = cube;
  for (const int k : {0, 3, 4, 7, 8, 9}) std::swap(mixed.corners[k][0], mixed.corners[k][1]);
  expect_unit_cube(mixed);
}

TEST(Surface, DropsRepeatsBacksAndTrianglesWithoutArea) {
  expect_unit_cube(joined(cube, cube));
  expect_unit_cube(joined(cube, inside_out(cube)));
  expect_unit_cube(joined(cube, {{{0, 0, 0}, {0.5, 0, 0}, {1, 0, 0}}, {{0, 1, 2}, {0, 0, 1}}}));
}

TEST(Surface, CapsAMissingTriangle) {
  Triangles holed = cube;
  holed.corners.pop_back();
  expect_unit_cube(holed, 1);
}

TEST(Surface, JoinsFacesThatWereMeshedOnTheirOwn) {
  const Triangles lid{
      {{0, 0, 1}, {.5, 0, 1}, {1, 0, 1}, {1, .5, 1}, {1, 1, 1}, {.5, 1, 1}, {0, 1, 1}, {0, .5, 1}},
      {{7, 0, 1}, {1, 2, 3}, {3, 4, 5}, {5, 6, 7}, {1, 3, 5}, {5, 7, 1}}};
  expect_unit_cube(joined(without_face(cube, 2, 1), lid));
}

TEST(Surface, KeepsACapWithinARimThatIsNotConvex) {
  const Triangles ell =
      triangles_of(make_mesh(parts({Box{{0, 0, 0}, {4, 1, 1}}, Box{{0, 1, 0}, {1, 4, 1}}})), 3);
  const MassProperties mass = mass_properties(make_mesh(without_face(ell, 2, 1)), 3);
  EXPECT_NEAR(mass.volume, 7, 1e-9);
  EXPECT_NEAR(mass.area, 30, 1e-9);
}

TEST(Surface, AShellInsideAnotherIsAHollow) {
  const Triangles outer = triangles_of(Box{{-1, -1, -1}, {2, 2, 2}}, 3);
  for (const Triangles& inner : {cube, inside_out(cube)}) {
    EXPECT_NEAR(volume(joined(outer, inner)), 26, 1e-9);
    EXPECT_NEAR(volume(joined(inside_out(outer), inner)), 26, 1e-9);
  }
  EXPECT_NEAR(volume(joined(outer, parts({unit_box, Box{{0.2, 0.2, 0.2}, {0.7, 0.7, 0.7}}}))),
              26.125, 1e-9);
}

TEST(Surface, AnObstacleOnATanksFloorIsCutOutOfIt) {
  const Mesh tank = make_mesh(parts({Box{{-1, -1, 0}, {2, 2, 3}}, unit_box}));
  EXPECT_NEAR(mass_properties(tank, 3).volume, 26, 1e-9);
  EXPECT_NEAR(mass_properties(tank, 3).area, 58, 1e-9);
}

TEST(Surface, UnitesPartsThatOverlapOrTouch) {
  const auto expect = [](const Box& other, double volume, double area) {
    for (const Placement& placement : {Placement{}, Placement{.rotate = {10, 20, 30}}}) {
      const MassProperties mass =
          mass_properties(make_mesh(parts({unit_box, other}), placement), 3);
      EXPECT_NEAR(mass.volume, volume, 1e-6);
      EXPECT_NEAR(mass.area, area, 1e-6);
    }
  };
  expect({{0.5, 0.5, 0.5}, {1.5, 1.5, 1.5}}, 1.875, 10.5);
  expect({{0.5, 0, 0}, {1.5, 1, 1}}, 1.5, 8);
  expect({{1, 0, 0}, {2, 1, 1}}, 2, 10);
  expect({{1, 1, 0}, {2, 2, 1}}, 2, 12);
  const Sphere knob{{0.5, 0.5, 1}, 0.3};
  EXPECT_NEAR(volume(parts({unit_box, knob})), 1 + volume(parts({knob})) / 2, 1e-6);
}

TEST(Surface, AWideGapIsCappedOnlyToHoldFluid) {
  const Mesh tray = make_mesh(without_face(cube, 2, 1));
  const Point point{{0.5, 0.5, 0.9}};
  EXPECT_NEAR(Region(tray, Scene{}, true).distance(point), -0.1, 1e-12);
  EXPECT_NEAR(Region(tray, Scene{}, false).distance(point), 0.5, 1e-12);
}

/// A fan of triangles.
Triangles plate(const std::vector<Vector>& corners) {
  Triangles fan{corners, {}};
  for (std::uint32_t k = 2; k < corners.size(); ++k) fan.corners.push_back({0, k - 1, k});
  return fan;
}

TEST(Surface, KeepsABaffleThatIsWeldedToAContainer) {
  const Triangles tank =
      joined(without_face(cube, 0, 1), without_face(parts({Box{{1, 0, 0}, {2, 1, 1}}}), 0, 1));
  const Triangles open = without_face(tank, 2, 1);
  const Triangles wall = plate({{1, 0, 0}, {1, 1, 0}, {1, 1, 1}, {1, 0, 1}});
  const Triangles hanging = plate({{1, 0, 0.2}, {1, 1, 0.2}, {1, 1, 1}, {1, 0, 1}});
  const Triangles bent = joined(plate({{1, 0, 0}, {1, 0.8, 0}, {1, 0.8, 1}, {1, 0, 1}}),
                                plate({{1, 0.8, 0}, {1.5, 0.8, 0}, {1.5, 0.8, 1}, {1, 0.8, 1}}));
  for (const auto& [shell, baffle, gaps] :
       {std::tuple{open, wall, 1}, {open, hanging, 2}, {open, bent, 1}, {tank, wall, 0}}) {
    const Mesh mesh = make_mesh(joined(shell, baffle));
    const Region inside(mesh, Scene{}, true);
    EXPECT_NEAR(volume_of(mesh, 3), 2, 1e-9);
    EXPECT_NEAR(inside.distance({{0.9, 0.5, 0.5}}), -0.1, 1e-9);
    EXPECT_NEAR(inside.distance({{1.1, 0.5, 0.5}}), -0.1, 1e-9);
    EXPECT_THAT(mesh.surface->gaps(), SizeIs(gaps));
  }
}

TEST(Surface, ScalesThenTurnsThenMoves) {
  const Box box = bounds_of(meshed(unit_box, {{1, 2, -3}, {90, 0, 90}, {10, 0, 0}}), 3);
  EXPECT_EQ(box.min, (Vector{7, 0, 0}));
  EXPECT_EQ(box.max, (Vector{10, 1, 2}));
}

TEST(Surface, IsCutAtZeroIn2D) {
  for (const double z : {0.0, -0.3, -1.0})
    EXPECT_NEAR(volume_of(meshed(unit_box, {.translate = {0, 0, z}}, 2), 2), 1, 1e-12);
  EXPECT_NEAR(volume(triangles_of(Box{{0, 0, 0}, {2, 3, 0}}, 2), 2), 6, 1e-12);
  EXPECT_NEAR(volume(parts({Sphere{{0, 0, 0.6}, 1}}), 2), std::numbers::pi * 0.64, 0.02);
  EXPECT_NEAR(volume(parts({unit_box, Box{{0.5, 0.5, -1}, {2, 2, 0}}}), 2), 3, 1e-9);
  EXPECT_NEAR(volume(parts({unit_box, Box{{-1, -1, -1}, {2, 2, 2}}}), 2), 8, 1e-9);
  EXPECT_NEAR(volume(parts({unit_box, Box{{-1, -1, -1}, {2, 2, 0.5}}}), 2), 9, 1e-9);
}

TEST(Surface, AProfileWithoutEndsIsClosedIn2D) {
  const Mesh tube = make_mesh(without_face(without_face(cube, 2, 0), 2, 1), {}, 2);
  EXPECT_THAT(tube.surface->gaps(), IsEmpty());
  EXPECT_NEAR(Region(tube, scene_at(0.1, 2)).distance({{0.5, 0.25, 0}}), -0.25, 1e-12);
}

TEST(Surface, RefusesWhatIsNoMesh) {
  EXPECT_THAT([] { make_mesh({}); }, refuses_with("no triangle"));
  EXPECT_THAT([] { make_mesh({{{0, 0, 0}}, {{0, 1, 2}}}); }, refuses_with("vertex 2"));
  EXPECT_THAT([] { meshed(unit_box, {.translate = {NAN, 0, 0}}); }, refuses_with("nan"));
  EXPECT_THAT(
      [] {
        meshed(unit_box, {.translate = {0, 0, 2}}, 2);
      },
      refuses_with("from z = 2 to 3", "translate"));
  EXPECT_THAT([] { require_few_triangles(5'000'001); }, refuses_with("limit of 5000000"));
}

}  // namespace
}  // namespace riada
