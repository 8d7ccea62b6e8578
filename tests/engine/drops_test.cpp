// Surface tension.
#include <numbers>

#include "helpers.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(DropFlow);

constexpr double half_turn = std::numbers::pi;

/// A weightless drop of water, 10 spacings in radius.
Simulation drop(int dimensions, const std::string& velocity) {
  return DropFlow::start(fmt::format(R"(
dimensions = {0}
spacing = 0.001
duration = 1
gravity = [0, 0{1}]
materials.water.surface_tension = 0.072
fluid = [{{ sphere = {{ center = [0, 0{1}], radius = 0.01 }}, velocity = [{2}] }}]
)",
                                     dimensions, dimensions == 3 ? ", 0" : "", velocity));
}

double radius_of(const Simulation& simulation, int dimensions) {
  const auto count = static_cast<double>(simulation.survey().fluid_particles);
  return 0.001 *
         (dimensions == 2 ? std::sqrt(count / half_turn) : std::cbrt(0.75 * count / half_turn));
}

TEST_BOTH(DropFlow, InADropAtRestHasLaplacesPressure) {
  for (const int dimensions : {2, 3}) {
    Simulation simulation = drop(dimensions, dimensions == 2 ? "0, 0" : "0, 0, 0");
    double pressure = 0;
    for (int k = 0; k < 20; ++k) {
      simulation.advance_to(0.3 + 0.007 * k);
      const Frame frame = simulation.frame().get();
      pressure += mean_of(frame, [&](std::size_t i) {
        return length(point_of(frame.positions[i])) < 0.007 ? frame.pressures[i] / 20 : NAN;
      });
    }
    EXPECT_NEAR(pressure * radius_of(simulation, dimensions) / (0.072 * (dimensions - 1)), 1, 0.1);
  }
}

TEST_BOTH(DropFlow, OfADropSwingsWithRayleighsPeriod) {
  for (const int dimensions : {2, 3}) {
    Simulation simulation =
        drop(dimensions, dimensions == 2 ? "'2 * x', '-2 * y'" : "'2 * x', '-y', '-z'");
    const double period = 2 * half_turn *
                          std::sqrt(1000 * power<3>(radius_of(simulation, dimensions)) /
                                    (0.072 * (dimensions == 2 ? 6 : 8)));
    std::vector<double> crossings;  // In periods.
    double last = 1;
    for (int k = 1; k <= 90; ++k) {
      simulation.advance_to(k * period / 40);
      const Frame frame = simulation.frame().get();
      const double stretch = mean_of(frame, [&](std::size_t i) {
        return power<2>(frame.positions[i][0]) - power<2>(frame.positions[i][1]);
      });
      if (stretch * last < 0) crossings.push_back((k - stretch / (stretch - last)) / 40);
      last = stretch;
    }
    ASSERT_EQ(crossings.size(), 4);
    EXPECT_NEAR(crossings[3] / 2, 1, 0.1) << dimensions;
  }
}

TEST_BOTH(DropFlow, OfAFreeDropThatRoundsOffKeepsItsMomentum) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.001
duration = 1
gravity = [0, 0]
materials = { water.surface_tension = 0.072, oil = { density = 700, surface_tension = 0.03 } }
fluid = [{ box = { min = [0, 0], max = [0.02, 0.006] } },
         { box = { min = [0, 0.006], max = [0.006, 0.012] }, material = "oil" }]
)");
  simulation.advance_to(0.3);
  const Frame frame = simulation.frame().get();
  for (const int axis : {0, 1}) {
    const double drift = mean_of(frame, [&](std::size_t i) {
      return (frame.materials[i] == 0 ? 1 : 0.7) * frame.velocities[i][axis];
    });
    EXPECT_NEAR(drift, 0, 1e-4);  // A thousandth of the speed at which it rounds off.
  }
}

TEST_BOTH(DropFlow, OfDropletsLeavesEachAtRest) {
  Simulation simulation = start(R"(
dimensions = 2
spacing = 0.001
duration = 1
gravity = [0, 0]
materials.water.surface_tension = 0.072
fluid = [{ box = { min = [0.1, 0], max = [0.104, 0.002] } }, { box = { min = [0.1, 0.002], max = [0.102, 0.003] } },
         { box = { min = [-0.104, -0.002], max = [-0.1, 0] } }, { box = { min = [-0.102, -0.003], max = [-0.1, -0.002] } }]
)");
  simulation.advance_to(0.5);
  const Frame frame = simulation.frame().get();
  const Point drift = Point::of([&](int axis) {
    return mean_of(
        frame, [&](std::size_t i) { return frame.ids[i] < 10 ? frame.velocities[i][axis] : NAN; });
  });
  EXPECT_LT(length(drift), 0.02);  // A tenth of the speed at which it rounds off.
}

TEST_BOTH(DropFlow, OnAPlateTakesItsContactAngle) {
  for (const double degrees : {60, 120}) {
    Simulation simulation = start(fmt::format(R"(
dimensions = 2
spacing = 0.0001
duration = 1
gravity = [0, 0]
materials.water = {{ surface_tension = 0.072, kinematic_viscosity = 1e-4 }}
fluid = [{{ box = {{ min = [-0.0015, 0], max = [0.0015, 0.0012] }} }}]
solid = [{{ box = {{ min = [-0.02, -0.01], max = [0.02, 0] }}, contact_angle = {} }}]
)",
                                              degrees));
    simulation.advance_to(0.1);
    const Frame frame = simulation.frame().get();
    // The centroid of a disc's segment that has this area.
    const auto height_at = [](double angle) {
      angle *= half_turn / 180;
      const double area = angle - std::sin(angle) * std::cos(angle);
      return std::sqrt(0.003 * 0.0012 / area) *
             (2 * power<3>(std::sin(angle)) / (3 * area) - std::cos(angle));
    };
    EXPECT_THAT(
        mean_of(frame, [&](std::size_t i) { return frame.positions[i][1]; }),
        testing::AllOf(testing::Gt(height_at(degrees - 12)), testing::Lt(height_at(degrees + 12))));
  }
}

}  // namespace
}  // namespace riada
