#include <random>

#include "helpers.hpp"
#include "physics/tait.hpp"
#include "physics/walls.hpp"
#include "program/storage.hpp"
#include "simulation/solids.hpp"
#include "solvers/bodies.hpp"

namespace riada {
namespace {

constexpr double radius = 0.3;

/// Over the ball, or the disc, of a function of the distance.
template <int D>
double integral(const auto& function) {
  constexpr int shells = 4000;
  double sum = 0;
  for (int k = 0; k < shells; ++k) {
    const double r = (k + 0.5) * radius / shells;
    sum += function(r) * (D == 3 ? 4 * pi * r * r : 2 * pi * r) * radius / shells;
  }
  return sum;
}

template <int D>
void expect_normalized() {
  const auto u = [](double r) { return nearness(r, 1 / radius); };
  const double wendland = Wendland<D>::constant(radius);
  EXPECT_NEAR(integral<D>([&](double r) { return wendland * Wendland<D>::shape(u(r)); }), 1, 1e-6);
  EXPECT_NEAR(integral<D>([](double r) {
                return Poly6<D>::constant(radius) * Poly6<D>::shape(power<2>(r / radius));
              }),
              1, 1e-6);
  // By parts, a kernel's integral is that of r |grad W| / D.
  EXPECT_NEAR(integral<D>([&](double r) {
                return Wendland<D>::slope * wendland * Wendland<D>::gradient_shape(u(r)) *
                       power<2>(r / radius) / D;
              }),
              1, 1e-6);
  EXPECT_NEAR(integral<D>([&](double r) {
                return Spiky<D>::gradient / power<D + 1>(radius) * u(r) * u(r) * r / D;
              }),
              1, 1e-6);
  // And that of r² / 2D times its Laplacian.
  EXPECT_NEAR(integral<D>([&](double r) {
                return ViscosityKernel<D>::laplacian / power<D + 2>(radius) * u(r) * r * r /
                       (2 * D);
              }),
              1, 1e-6);
}

TEST(Kernels, IntegrateToOne) {
  expect_normalized<2>();
  expect_normalized<3>();
}

TEST(Kernels, AreCutByAPlaneAsQuadratureHasIt) {
  for (const double s : {-0.6, 0.0, 0.2, 0.7}) {
    const auto beyond = [&](double r) {  // The cap's share of the sphere.
      return Wendland<3>::constant(radius) * Wendland<3>::shape(1 - r / radius) *
             std::clamp((1 - s * radius / r) / 2, 0.0, 1.0);
    };
    EXPECT_NEAR(PlaneCut<double>::at(s).beyond, integral<3>(beyond), 1e-6);
    EXPECT_NEAR(
        PlaneCut<double>::at(s).on,
        (PlaneCut<double>::at(s - 1e-5).beyond - PlaneCut<double>::at(s + 1e-5).beyond) / 2e-5,
        1e-6);
  }
}

TEST(Tait, HasTheExponentSeven) {
  for (const double s : {1e-3, 0.02, 0.3})
    EXPECT_NEAR(tait::pressure(s), (std::pow(1 + s, 7) - 1) / 7, 1e-9);
}

TEST(Walls, StopAnyMoveHoweverLong) {
  Scene scene;
  scene.solids = {{.shape = Box{{-1, -1, -1}, {1, 1, 1}}, .container = true},
                  {.shape = Box{{0.2, -2, -2}, {0.2001, 0.5, 2}}},
                  {.shape = Sphere{{-0.5, -0.5, -0.8}, 0.4}},
                  {.shape = Cylinder{{-0.6, 0.3, -0.2}, {0, 0.9, 0.6}, 0.3}, .container = true}};
  const std::vector<Region> regions = solid_regions(scene);
  StageWriter writer({});
  add_solids(writer, scene, 0.024);
  StageData data = *writer.finish();
  const auto stage = stage_over(data, data.rows.data(), data.lookups.data(), nullptr);

  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-0.99f, 0.99f);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto from = Vec<float, 3>::of([&](int) { return uniform(random); });
    const auto move = Vec<float, 3>::of([&](int) { return 3 * power<3>(uniform(random)); });
    const Motion<float, 3> made = confine(stage, from, Motion<float, 3>{move, move},
                                          Guard<float>{0.01f, 0.024f, 0.4f}, Scales<float>{});
    const auto at = [&](double share) {
      return Point::of([&](int a) { return from[a] + share * made.displacement[a]; });
    };
    for (const Region& region : regions) {
      for (const double share : {0.3, 0.6, 1.0})
        ASSERT_EQ(region.distance(at(share)) < 0, region.distance(at(0)) < 0) << trial;
    }
  }
}

TEST(Walls, OfAFreeBodyGiveBackAParticleThatTheyTookIn) {
  Scene scene;
  scene.spacing = 0.01;
  scene.solids = {{.shape = Box{{0, 0, 0}, {1, 1, 1}}, .body = Body{.density = 500}},
                  {.shape = Box{{2, 0, 0}, {3, 1, 1}}, .container = true, .body = Body{.mass = 9}}};
  StageWriter writer({});
  add_solids(writer, scene, 0.024);
  StageData data = *writer.finish();
  std::vector<Sum> sums(data.sums);
  const auto stage = stage_over(data, data.rows.data(), data.lookups.data(), sums.data());
  const auto end_of_move = [&](float x) {
    const Vec<float, 3> move{{0.002f, 0, 0}};
    return x + confine(stage, Vec<float, 3>{{x, 0.5f, 0.5f}}, Motion<float, 3>{move, move},
                       Guard<float>{0.01f, 0.024f, 0}, Scales<float>{})
                   .displacement[0];
  };
  EXPECT_NEAR(end_of_move(0.002f), -0.001, 1e-5);
  EXPECT_NEAR(end_of_move(2.002f), 2.004, 1e-5);  // A container keeps its own.
}

TEST(Flocks, HideNoSolidThatMatters) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-1, 1);
  const auto anywhere = [&] { return Vec<float, 3>::of([&](int) { return uniform(random); }); };
  Scene scene;
  scene.domain = {.box = {{-1, -1, -1}, {1, 1, 1}}, .periodic = {true, false, false}};
  for (int k = 0; k < 100; ++k) {
    const Point from = widen(anywhere());
    const Point to = from + 0.2 * widen(anywhere());
    scene.solids.push_back({.shape = Cylinder{vector_of(from), vector_of(to), 0.05},
                            .velocity = vector_of(widen(anywhere())),
                            .angular_velocity = vector_of(200.0 * widen(anywhere()))});
  }
  Common<float> globals{};
  globals.settings.radius = 0.05f;
  globals.clock.dt = 0.03f;
  StageWriter writer({});
  add_solids(writer, scene, globals.settings.radius);
  StageData data = *writer.finish();
  const auto whole = stage_over(data, data.rows.data(), data.lookups.data(), nullptr);
  for (int k = 0; k < 100; ++k) PlanSolids<float, 3>::each(globals, static_cast<float>(k), whole);
  std::vector<float> rows = data.rows;
  const auto bounded = stage_over(data, rows.data(), data.lookups.data(), nullptr);
  for (int k = 0; k < static_cast<int>(writer.directory.flocks.count); ++k)
    BoundFlocks<float, 3>::each(globals, static_cast<float>(k), bounded);

  constexpr int trials = 5000;
  int visits = 0;
  int stops = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Vec<float, 3> place = anywhere();
    const Vec<float, 3> move = 0.2f * anywhere();
    const auto outcome = [&](const auto& stage) {
      const Motion<float, 3> made = confine(stage, place, Motion<float, 3>{move, move},
                                            Guard<float>{0.02f, 0.05f, 0}, Scales<float>{});
      stops += made.stopped > 0 ? 1 : 0;
      const Visitor<float, 3> particle{place, move, {}, globals.settings.radius};
      return std::pair(to_numbers<float>(made), integrate_walls(stage, particle).cover);
    };
    ASSERT_EQ(outcome(bounded), outcome(whole)) << trial;
    visits += fold_barriers(bounded, place, 0, 0, [](int& count, const auto&...) { ++count; });
  }
  EXPECT_GT(stops, trials / 20);
  EXPECT_LT(visits, 50 * trials);
}

}  // namespace
}  // namespace riada
