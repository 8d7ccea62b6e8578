#pragma once

#include <string>
#include <string_view>

namespace riada {

/// The values that a number may take, ends included.
struct Range {
  double min = 0;
  double max = 0;
  std::string_view unit;

  [[nodiscard]] bool holds(double number) const { return number >= min && number <= max; }
  /// "a number from 0 to 1 m"
  [[nodiscard]] std::string text() const;
};

}  // namespace riada

// Wide enough for any liquid, narrow enough that masses and kernel gradients fit in float32.
namespace riada::limits {

constexpr Range spacing{1e-7, 1e4, "m"};
constexpr Range particle_volume{0.1, 10, ""};
constexpr Range coordinate{-1e7, 1e7, "m"};
constexpr Range length{1e-9, 1e7, "m"};
constexpr Range duration{1e-9, 1e9, "s"};
constexpr Range interval{1e-15, 1e9, "s"};
constexpr Range interval_or_zero{0, 1e9, "s"};
constexpr Range velocity{-1e5, 1e5, "m/s"};
constexpr Range gravity{-1e6, 1e6, "m/s²"};
constexpr Range flow_speed{0, 1e5, "m/s"};
constexpr Range time{-1e9, 1e9, "s"};
constexpr Range angle{-1e9, 1e9, "degrees"};
constexpr Range angular_velocity{-1e8, 1e8, "degrees a second"};
constexpr Range scale{-1e9, 1e9, ""};
constexpr Range mass{1e-24, 1e24, "kg"};
constexpr Range inertia{-1e36, 1e36, "kg m²"};
constexpr Range density{1e-3, 1e6, "kg/m³"};
constexpr Range viscosity{0, 1e6, "m²/s"};
constexpr Range surface_tension{0, 1e6, "N/m"};
constexpr Range contact_angle{0, 180, "degrees"};
constexpr Range tolerance{1e-6, 0.1, ""};
constexpr Range iterations{4, 1e5, ""};
constexpr Range support{1.8, 4, "spacings"};
constexpr Range stiffness{1e-6, 1e12, "m²/s²"};
constexpr Range sound_speed{1e-3, 1e6, "m/s"};
constexpr std::size_t materials = 64;
constexpr double density_ratio = 100;
constexpr int frames = 1'000'000;
constexpr int probe_rows = 10'000'000;
constexpr std::size_t table_rows = 1'000'000;

}  // namespace riada::limits
