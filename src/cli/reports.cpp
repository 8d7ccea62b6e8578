#include "cli/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "cli/messages.hpp"

namespace riada {
namespace {

void print_row(std::string_view label, std::string_view value) {
  fmt::print("{:<18}{}\n", label, value);
}

std::string point_text(const Vector& point, int dimensions) {
  return fmt::format("[{:g}]", fmt::join(point.begin(), point.begin() + dimensions, ", "));
}

std::string index_text(const Survey& survey) {
  std::string text = fmt::format("{}, {}", name_of(survey.index), bytes_text(survey.index_bytes));
  if (survey.index == IndexKind::hash) {
    text +=
        fmt::format(", collisions in {:.1f}% of its occupied slots", 100 * survey.collision_share);
  }
  return text;
}

}  // namespace

void report_scene(const Scene& scene, const RunOptions& options) {
  const Survey found = survey(scene, options);
  const Device& device = found.device;
  const auto steps =
      static_cast<std::uint64_t>(std::fmin(std::ceil(scene.duration / found.time_step), 1e18));

  print_row("Fluid particles",
            fmt::format("{} in {}D, {:g} m apart", count_text(found.fluid_particles),
                        scene.dimensions, scene.spacing));
  print_row("Bounds", fmt::format("{} to {} m", point_text(found.bounds.min, scene.dimensions),
                                  point_text(found.bounds.max, scene.dimensions)));
  print_row("Back end", fmt::format("{}: {}", name_of(device.backend), device.description));
  print_row("Memory", fmt::format("{} of {} free", bytes_text(found.memory_bytes),
                                  bytes_text(device.free_bytes)));
  print_row("Neighbour index", index_text(found));
  print_row("Radius", fmt::format("{:.4g} m", found.radius));
  print_row("Fastest flow", fmt::format("{:.3g} m/s expected", found.reference_speed));
  print_row("Sound speed", fmt::format("{:.3g} m/s", found.sound_speed));
  print_row("Time step", fmt::format("{:.3g} s at rest, about {} steps for {:g} s", found.time_step,
                                     count_text(steps), scene.duration));
  for (const std::string& warning : found.warnings) warn(warning);
}

void list_devices() {
  for (const Backend backend : {Backend::cuda, Backend::webgpu, Backend::cpu}) {
    const Device device = find_device(backend);
    const std::string state = device.usable ? fmt::format("{}, {} free", device.description,
                                                          bytes_text(device.free_bytes))
                                            : fmt::format("not available: {}", device.description);
    fmt::print("{:<8}{}\n", name_of(backend), state);
  }
  fmt::print("{:<8}takes {}\n", name_of(Backend::automatic),
             name_of(find_device(Backend::automatic).backend));
}

}  // namespace riada
