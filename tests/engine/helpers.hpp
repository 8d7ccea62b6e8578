#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "geometry/region.hpp"
#include "riada/error.hpp"
#include "riada/simulation.hpp"

namespace riada {

/// Runs each test on every back end, and skips those that this machine lacks.
struct OnEachBackend : testing::TestWithParam<Backend> {
  /// Comes before the settings of every scene that a test starts.
  static inline std::vector<std::string> first_settings;

  void SetUp() override {
    first_settings.clear();
    const Device device = find_device(GetParam());
    if (!device.usable) GTEST_SKIP() << device.description;
    const std::string_view suite = testing::UnitTest::GetInstance()->current_test_suite()->name();
    if (suite.ends_with("Flow") && in_software()) GTEST_SKIP() << "too slow in software";
  }

  static bool in_software() { return find_device(GetParam()).description.ends_with("in software"); }

  static Simulation start(const std::string& text, std::vector<std::string> settings = {},
                          int threads = 0) {
    settings.insert(settings.begin(), first_settings.begin(), first_settings.end());
    return Simulation(parse_scene(text, "test", settings), {GetParam(), threads});
  }

  static Simulation start_example(const std::string& name) {
    return Simulation(load_scene(name, first_settings), {GetParam()});
  }
};

#define ON_BACKENDS(Suite, ...)                                                             \
  struct Suite : OnEachBackend {};                                                          \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), [](const auto& backend) { \
    return std::string(name_of(backend.param));                                             \
  })

#define ON_EACH_BACKEND(Suite) ON_BACKENDS(Suite, Backend::cpu, Backend::cuda, Backend::webgpu)

/// A test for wcsph, and the same for dfsph.
#define TEST_BOTH(Suite, Name)                                 \
  struct Name : Suite {                                        \
    static void run();                                         \
  };                                                           \
  TEST_P(Suite, Name) { Name::run(); }                         \
  TEST_P(Suite, Name##WithDfsph) {                             \
    if (in_software()) GTEST_SKIP() << "too slow in software"; \
    first_settings = {"solver.method=dfsph"};                  \
    Name::run();                                               \
  }                                                            \
  void Name::run()

template <class Error = InputError>
auto throws(const std::string& words) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

inline Point velocity_of(const Frame& frame, std::size_t i) {
  return Point::of([&](int axis) { return frame.velocities[i][axis]; });
}

inline double top_speed(const Frame& frame) {
  double top = 0;
  for (std::size_t i = 0; i < frame.ids.size(); ++i) {
    const double speed = length(velocity_of(frame, i));
    if (!(speed <= top)) top = speed;
  }
  return top;
}

inline Point mean_velocity(const Frame& frame) {
  Point sum;
  for (std::size_t i = 0; i < frame.ids.size(); ++i) sum += velocity_of(frame, i);
  return (1.0 / static_cast<double>(frame.ids.size())) * sum;
}

/// The mean of `value(i)` over the particles for which it is a number.
double mean_of(const Frame& frame, const auto& value) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < frame.ids.size(); ++i) {
    if (const double own = value(i); !std::isnan(own)) sum += own, ++count;
  }
  return sum / count;
}

/// The mean of each probe between two times.
inline std::vector<double> mean_probes(Simulation& simulation, double from, double to) {
  constexpr int samples = 100;
  std::vector<double> means(simulation.read_probes().size());
  for (int k = 1; k <= samples; ++k) {
    simulation.advance_to(from + (to - from) * k / samples);
    const std::vector<double> values = simulation.read_probes();
    for (std::size_t p = 0; p < means.size(); ++p) means[p] += values[p] / samples;
  }
  return means;
}

}  // namespace riada
