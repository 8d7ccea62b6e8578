#include "cli/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "cli/messages.hpp"
#include "cli/schedule.hpp"
#include "cluster/team.hpp"
#include "geometry/mass.hpp"
#include "scene/words.hpp"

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
        fmt::format(", collisions in {:.1f}% of its occupied bins", 100 * survey.collision_share);
  }
  return text;
}

using Phrases = std::vector<std::string>;

/// The range of each component shows at once a column or a unit that was not meant.
void describe(const Variation& variation, std::span<const std::string_view> keys,
              std::string_view unit, Phrases& phrases) {
  for (std::size_t axis = 0; axis < keys.size(); ++axis) {
    if (variation.period > 0 && variation.amplitude[axis] != 0) {
      phrases.push_back(fmt::format("{} by ±{:.4g} {} every {:g} s", keys[axis],
                                    std::abs(variation.amplitude[axis]), unit, variation.period));
    }
    if (variation.values.empty()) continue;
    const auto [low, high] = std::ranges::minmax(
        variation.values, {}, [axis](const Vector& value) { return value[axis]; });
    if (low[axis] == 0 && high[axis] == 0) continue;
    phrases.push_back(fmt::format("{} from {:.4g} to {:.4g} {} by a table of {:g} to {:g} s",
                                  keys[axis], low[axis], high[axis], unit, variation.times.front(),
                                  variation.times.back()));
  }
}

void print_solid(const Scene& scene, std::size_t number) {
  const Solid& solid = scene.solids[number];
  const int dimensions = scene.dimensions;
  Phrases phrases;
  if (std::holds_alternative<Mesh>(solid.shape)) {
    const Box bounds = bounds_of(solid.shape, dimensions);
    phrases.push_back(fmt::format("a mesh from {} to {} m", point_text(bounds.min, dimensions),
                                  point_text(bounds.max, dimensions)));
  }
  if (solid.body) {
    const double volume = mass_properties(solid.shape, dimensions).volume;
    phrases.push_back(
        fmt::format("a free body of {:.4g} {}",
                    solid.body->mass.value_or(solid.body->density.value_or(0) * volume),
                    dimensions == 3 ? "kg" : "kg/m"));
  } else if (solid.velocity != Vector{} || solid.angular_velocity != Vector{}) {
    phrases.emplace_back("at a steady speed");
  }
  describe(solid.translation, std::span(axis_words).first(3), "m", phrases);
  describe(solid.rotation, std::span(axis_words).last(3), "degrees", phrases);
  if (solid.slide.velocity != Vector{}) phrases.emplace_back("with a sliding wall");
  if (phrases.empty()) return;
  print_row("Solid", fmt::format("{}: {}", label_of(scene, number), fmt::join(phrases, ", ")));
}

/// What moves, comes in or goes out.
void print_parts(const Scene& scene) {
  Phrases gravity;
  describe(scene.gravity_variation, std::span(axis_words).first(3), "m/s²", gravity);
  if (!gravity.empty()) print_row("Gravity varies", fmt::to_string(fmt::join(gravity, ", ")));
  for (std::size_t number = 0; number < scene.solids.size(); ++number) print_solid(scene, number);
  for (const Emitter& emitter : scene.emitters) {
    Phrases speed;
    if (emitter.speed > 0 || !emitter.variation.varies())
      speed.push_back(fmt::format("{:g} m/s", emitter.speed));
    describe(emitter.variation, std::array<std::string_view, 1>{"speed"}, "m/s", speed);
    print_row("Emitter", fmt::format("{}, from {:g} to {:g} s", fmt::join(speed, ", "),
                                     emitter.start, emitter.stop.value_or(scene.duration)));
  }
  if (!scene.outlets.empty()) print_row("Outlets", count_text(scene.outlets.size()));
  if (!scene.sinks.empty()) print_row("Sinks", count_text(scene.sinks.size()));
  if (!scene.absorbers.empty()) print_row("Absorbers", count_text(scene.absorbers.size()));
}

}  // namespace

void report_scene(const Scene& scene, const RunOptions& options) {
  const Survey found = survey(scene, options);
  if (!team_of(options).leads()) return;
  const Device& device = found.device;
  const auto steps =
      static_cast<std::uint64_t>(std::fmin(std::ceil(scene.duration / found.time_step), 1e18));

  print_row("Fluid particles",
            fmt::format("{} in {}D, {:g} m apart", count_text(found.fluid_particles),
                        scene.dimensions, scene.spacing));
  if (!scene.emitters.empty())
    print_row("With emitters", fmt::format("{} at most", count_text(found.most_particles)));
  print_row("Bounds", fmt::format("{} to {} m", point_text(found.bounds.min, scene.dimensions),
                                  point_text(found.bounds.max, scene.dimensions)));
  print_parts(scene);
  print_row("Back end", fmt::format("{}: {}", name_of(device.backend), device.description));
  print_row("Memory", fmt::format("{} of {} free", bytes_text(found.memory_bytes),
                                  bytes_text(device.free_bytes)));
  print_row("Neighbour index", index_text(found));
  print_row("Radius", fmt::format("{:.4g} m", found.radius));
  print_row("Fastest flow", fmt::format("{:.3g} m/s expected", found.reference_speed));
  if (scene.solver.method != Method::dfsph)
    print_row("Sound speed", fmt::format("{:.3g} m/s", found.sound_speed));
  print_row("Time step", fmt::format("{:.3g} s at rest, about {} steps for {:g} s", found.time_step,
                                     count_text(steps), scene.duration));
  if (const auto haste = Schedule(scene).haste(found.time_step)) say(*haste);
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
