#include "simulation/capacity.hpp"

#include <fmt/format.h>

#include "backends/backends.hpp"
#include "riada/error.hpp"
#include "simulation/openings.hpp"
#include "simulation/scales.hpp"

namespace riada {
namespace {

constexpr double most_particles = 2e9;  // On one device.
constexpr double rank_margin = 1.4;     // For ghosts, imbalance and room to grow.
constexpr double most_spacings = 5e5;   // Across a scene. Beyond, floats could not place a wall.
constexpr double gibibyte = 1 << 30;

}  // namespace

std::size_t require_memory(const Scene& scene, const Setup& setup, double count) {
  constexpr std::size_t sample = 1 << 20;
  const Device& device = setup.survey.device;
  const Team& team = *setup.team;
  const double share = team.several() ? rank_margin / team.ranks() : 1;
  const auto bytes = [&](std::size_t n) {
    return static_cast<double>(executor_bytes(device.backend, setup.layout, n));
  };
  const double copy = count * setup.layout.fields.records() * sizeof(Record);
  const double working = share * (bytes(0) + count * (bytes(sample) - bytes(0)) / sample + copy);
  const double on_host = share * (copy + count * sizeof(Seed) * 2);
  const auto require = [&](double needed, std::size_t free, std::string_view where) {
    if (needed <= static_cast<double>(free)) return;
    const double coarser = std::pow(needed / static_cast<double>(free), 1.0 / scene.dimensions);
    throw InputError(fmt::format(
        "{}: {:.0f} particles need {:.0f} bytes ({:.1f} GiB) of {} memory{}, and {:.1f} GiB are "
        "free; raise the spacing to {:.2g} or more",
        scene.spacing_source, count, needed, needed / gibibyte, where,
        team.several() ? " for each rank" : "", static_cast<double>(free) / gibibyte,
        1.1 * coarser * scene.spacing));
  };
  require(working, device.free_bytes, name_of(device.backend));
  require(on_host, find_device(Backend::cpu).free_bytes / team.seat().local_ranks, "main");
  // The solves and surface tension count the particles of all ranks in a sum, which has 31 bits
  // before its point.
  const bool solves = setup.features.staged || setup.features.taut;
  if (const double limit = most_particles / (solves ? 1 : share); count > limit) {
    throw InputError(
        fmt::format("{}: {:.0f} particles are more than the limit of {:.0f}; raise the spacing",
                    scene.spacing_source, count, limit));
  }
  return static_cast<std::size_t>(working);
}

void require_sound_sizes(const Scene& scene, const Box& bounds, double radius) {
  const Vector periods = periods_of(scene);
  for (int a = 0; a < scene.dimensions; ++a) {
    if (periods[a] > 0 && periods[a] < 2 * radius) {
      throw InputError(fmt::format(
          "{}: the period along {}, {:g} m, is less than twice the interaction radius of {:g} m; "
          "lengthen it or reduce the spacing",
          scene.domain.value_or(Domain{}).source, "xyz"[a], periods[a], radius));
    }
    const double extent = std::max(bounds.max[a] - bounds.min[a], periods[a]);
    if (extent > most_spacings * scene.spacing) {
      throw InputError(
          fmt::format("{}: the fluid and the solids span {:g} m along {}, more than the limit of "
                      "{:.0f} spacings; "
                      "shrink them or raise the spacing",
                      scene.spacing_source, extent, "xyz"[a], most_spacings));
    }
  }
}

double most_particles_of(const Scene& scene, const std::optional<Box>& enclosure, double start) {
  if (scene.emitters.empty()) return start;
  const double cell = scene.particle_volume * std::pow(scene.spacing, scene.dimensions);
  const double room = volume_of(enclosure.value_or(scene_bounds(scene)), scene.dimensions) / cell;
  return std::max(start, enclosure || deletes(scene) ? std::min(start + most_emitted(scene), room)
                                                     : start + most_emitted(scene));
}

std::optional<Box> enclosure_of(const Scene& scene, std::optional<Box> at_the_start) {
  const std::vector<Region> solids = solid_regions(scene);
  for (const Emitter& emitter : scene.emitters) {
    const Point point = layer_of(emitter, scene).points.front();
    if (std::ranges::all_of(solids, [&](const Region& solid) { return solid.side(point) > 0; }))
      return std::nullopt;
  }
  for (const Solid& solid : scene.solids) {
    if (!solid.container || !at_the_start) continue;
    const std::optional<Box> sweep = sweep_of(solid, scene.dimensions);
    at_the_start = sweep ? std::optional(enclose(*at_the_start, *sweep)) : sweep;
  }
  return at_the_start;
}

bool needs_wide_ids(const Scene& scene, double start) {
  return start + most_emitted(scene) > most_particles;
}

}  // namespace riada
