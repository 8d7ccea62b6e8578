#include "geometry/facets.hpp"

#include <tbb/task_arena.h>

#include <random>
#include <set>

#include "meshes.hpp"

namespace riada {
namespace {

constexpr double support = 2.6;

/// Reads a field as a device does.
class Field {
 public:
  Field(const Shape& shape, bool container, const Scene& scene)
      : region(shape, scene, container),
        scene_(scene),
        facets_(add_facets({.shape = shape, .container = container}, scene, support * scene.spacing,
                           table)) {}

  /// The blend of the nodes that face a point.
  struct Reading {
    bool near = false;
    std::set<int> sets;        ///< Of all the cell's nodes.
    std::vector<double> gaps;  ///< To the planes, nearest first, in m. Empty if no node faces it.
  };

  [[nodiscard]] Reading read(const Point& point) const {
    const int dimensions = scene_.dimensions;
    const Point x = region.convex().offset_of(point);
    const Point place = (1 / facets_.spacing) * (x - point_of(facets_.corner));
    const auto brick = [&](int a) { return static_cast<int>(place[a] / 4); };
    const int nodes =
        word(facets_.directory + brick(2) * facets_.layer, brick(0) + facets_.bricks[0] * brick(1));
    Reading reading{nodes != 0};
    double total = 0;
    std::vector<double> sums(dimensions);
    for (int corner = 0; reading.near && corner < 1 << dimensions; ++corner) {
      int node = 0;
      double share = 1;
      for (int a = dimensions - 1; a >= 0; --a) {
        node = 5 * node + static_cast<int>(place[a]) % 4 + (corner >> a & 1);
        share *= abs(1 - (corner >> a & 1) - std::fmod(place[a], 1));
      }
      const int set = word(nodes, node);
      reading.sets.insert(set);
      std::vector<double> gaps;
      for (int k = 0; set != 0 && k < dimensions; ++k) {
        const auto [nx, ny, nz, offset] = table.at(set + k);
        gaps.push_back(std::min(dot(Point{{nx, ny, nz}}, x) + offset, support * scene_.spacing));
      }
      std::ranges::sort(gaps);
      if (set == 0 || gaps[0] <= 0) continue;
      total += share;
      for (int k = 0; k < dimensions; ++k) sums[k] += share * gaps[k];
    }
    for (int k = 0; total > 0 && k < dimensions; ++k) reading.gaps.push_back(sums[k] / total);
    return reading;
  }

  /// Random points on one side, from a tenth of a spacing to the radius off the surface.
  [[nodiscard]] std::vector<Point> samples(int side) const {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> unit(-1, 1);
    const double radius = support * scene_.spacing;
    std::vector<Point> points;
    while (points.size() < 3000) {
      const Point point =
          region.convex().center + Point::of([&](int a) {
            return a < scene_.dimensions ? (region.convex().outer[a] + radius) * unit(random) : 0;
          });
      if (region.side(point, scene_.spacing / 10) == side && region.side(point, radius) == 0)
        points.push_back(point);
    }
    return points;
  }

  /// The worst error of the distance in spacings, and the share of points that no node faces.
  [[nodiscard]] std::pair<double, double> errors(int side) const {
    double worst = 0;
    double unseen = 0;
    const std::vector<Point> points = samples(side);
    for (const Point& point : points) {
      const Reading reading = read(point);
      EXPECT_TRUE(reading.near);
      if (reading.gaps.empty())
        unseen += 1.0 / static_cast<double>(points.size());
      else
        worst = std::max(worst, abs(reading.gaps[0] - abs(region.distance(point))));
    }
    return {worst / scene_.spacing, unseen};
  }

  std::vector<std::array<float, 4>> table{{}};
  Region region;

 private:
  [[nodiscard]] int word(int record, int w) const {
    return static_cast<int>(table.at(record + w / 4)[w % 4]);
  }

  Scene scene_;
  Facets facets_;
};

auto within(double spacings, double unseen = 0) {
  return testing::Pair(testing::Lt(spacings), testing::Le(unseen));
}

TEST(Facets, GiveABoxItsExactFacesFromInside) {
  for (const int dimensions : {2, 3}) {
    const Field field(meshed(unit_box, {}, dimensions), true, scene_at(0.07, dimensions));
    for (const Point& point : field.samples(-1)) {
      std::vector<double> gaps(dimensions);
      for (int a = 0; a < dimensions; ++a)
        gaps[a] = std::min({point[a], 1 - point[a], support * 0.07});
      std::ranges::sort(gaps);
      ASSERT_THAT(field.read(point).gaps, testing::Pointwise(testing::DoubleNear(1e-6), gaps));
    }
  }
}

TEST(Facets, RoundABoxFromOutside) {
  for (const int dimensions : {2, 3}) {
    for (const bool container : {false, true}) {
      const Field field(meshed(unit_box, {}, dimensions), container, scene_at(0.07, dimensions));
      EXPECT_THAT(field.errors(1), within(0.25));
    }
  }
}

TEST(Facets, HaveNoNodeWithinAPlainSolid) {
  const Field field(meshed(unit_box), false, scene_at(0.05));
  EXPECT_THAT(field.read({{0.5, 0.5, 0.9}}).sets, testing::ElementsAre(0));
  EXPECT_FALSE(field.read({{0.5, 0.5, 0.5}}).near);
}

TEST(Facets, FollowASphereOnBothSides) {
  // Blending tangent planes errs by up to D / 8r spacings, and r is 7.4 spacings or more.
  std::vector<std::array<double, 2>> meridian;
  for (int k = 0; k <= 100; ++k) {
    const double angle = std::numbers::pi * k / 100;
    meridian.push_back({std::sin(angle), std::cos(angle)});
  }
  const Field field(make_mesh(turned(meridian, 200), {.translate = {3, 2, 1}}), true,
                    scene_at(0.1));
  EXPECT_THAT(field.errors(1), within(0.05));
  EXPECT_THAT(field.errors(-1), within(0.05));
}

TEST(Facets, KeepTheSidesOfAThinCupApart) {
  EXPECT_THAT(Field(thin_cup(), false, scene_at(0.005)).errors(1), within(0.25));
  const Mesh sheet = make_mesh(turned({{0, 0}, {0.04, 0}, {0.04, 0.05}}, 96));
  EXPECT_THAT(Field(sheet, false, scene_at(0.005)).errors(1), within(0.25));
}

TEST(Facets, FollowAnLShapedTank) {
  const Triangles ell = parts({Box{{0, 0, 0}, {2, 1, 1}}, Box{{0, 0, 0}, {1, 2, 1}}});
  EXPECT_THAT(Field(make_mesh(ell), true, scene_at(0.07)).errors(-1), within(0.25));
  const Mesh tilted = make_mesh(ell, {.rotate = {10, 20, 30}});
  EXPECT_THAT(Field(tilted, true, scene_at(0.07)).errors(-1), within(0.25, 0.005));
}

TEST(Facets, FaceNoPointWithinTheBumpsOfARoughSolid) {
  std::vector<std::array<double, 2>> meridian;
  for (int k = 0; k <= 200; ++k) {
    const double angle = std::numbers::pi * k / 200;
    const double radius = 1 + 0.015 * std::sin(40 * angle) + 0.01 * std::sin(67 * angle);
    meridian.push_back({radius * std::sin(angle), radius * std::cos(angle)});
  }
  const Field field(make_mesh(turned(meridian, 24), {.rotate = {90, 0, 0}}, 2), false,
                    scene_at(0.1, 2));
  const auto is_faced = [&](const Point& point) { return !field.read(point).gaps.empty(); };
  EXPECT_EQ(std::ranges::count_if(field.samples(-1), is_faced), 0);
  EXPECT_GT(std::ranges::count_if(field.samples(1), is_faced), 2850);  // Of 3,000.
}

TEST(Facets, SeeBothSidesOfAGap) {
  const Field field(meshed(Box{{0, 0, 0}, {2, 2, 0.3}}), true, scene_at(0.1));
  EXPECT_THAT(field.read({{1, 1, 0.1}}).gaps,
              testing::Pointwise(testing::DoubleNear(1e-6), {0.1, 0.2, 0.26}));
}

TEST(Facets, ShareOneSetAlongAFlatWallOfManyRoundedTriangles) {
  std::vector<std::array<double, 2>> rings;
  for (int k = 0; k <= 40; ++k) rings.push_back({k / 40.0, 0});
  Triangles disc = triangles_of(make_mesh(turned(rings, 60), {.rotate = {20, 30, 0}}), 3);
  for (Vector& vertex : disc.vertices) {
    for (double& x : vertex) x = static_cast<float>(x);
  }
  const Field field(make_mesh(disc), false, scene_at(0.05));
  EXPECT_THAT(field.read({{0.05, 0, 0.1}}).sets, testing::SizeIs(1));
  EXPECT_EQ(field.read({{0.05, 0, 0.1}}).sets, field.read({{0.05, 0.3, 0.22}}).sets);
}

TEST(Facets, LeaveOutThePeriodicEnds) {
  Scene scene = scene_at(0.07);
  scene.domain = {unit_box, {true, false, false}};
  EXPECT_THAT(Field(meshed(unit_box), true, scene).errors(-1), within(1e-5));
}

TEST(Facets, AreTheSameOnAnyNumberOfThreads) {
  const auto table_on = [](int threads) {
    return tbb::task_arena(threads).execute(
        [] { return Field(thin_cup(), false, scene_at(0.01)).table; });
  };
  EXPECT_EQ(table_on(1), table_on(tbb::task_arena::automatic));
}

TEST(Facets, RefuseAMeshOfTooManySpacings) {
  EXPECT_THAT([] { Field(meshed(unit_box), true, scene_at(1e-4)); },
              refuses_with("too large", "raise the spacing"));
}

}  // namespace
}  // namespace riada
