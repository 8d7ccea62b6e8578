#include "simulation/census.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>

#include "neighbors/cpu_index.hpp"
#include "physics/rigid.hpp"
#include "simulation/openings.hpp"

namespace riada {
namespace {

bool outside(const Domain& domain, const Vector& position, int dimensions) {
  for (int a = 0; a < dimensions; ++a) {
    if (!domain.periodic[a] && (position[a] < domain.box.min[a] || position[a] > domain.box.max[a]))
      return true;
  }
  return false;
}

/// Where a point was when the solid was drawn, had it moved with the solid.
Point carry_back(const Point& point, const Pose& pose, const Convex<double, 3>& shape) {
  const Point drawn = point_of(pose.drawn_center);
  const Point arm = shape.offset_of(point - (point_of(pose.center) - drawn)) + shape.center - drawn;
  const auto& [w, x, y, z] = pose.rotation;
  return drawn + Quaternion<double>{-w, {{x, y, z}}} * arm;
}

}  // namespace

Registry::Registry(const Scene& scene, const Setup& setup)
    : domain_(scene.domain), solids_(solid_regions(scene)), first_sides_(setup.particles.size()) {
  parallel_each(first_sides_.size(), [&](std::size_t i) {
    first_sides_[i] = sides_of(point_of(setup.particles.position(setup.layout.space, i)), {});
  });
  for (const Emitter& emitter : scene.emitters)
    emitter_sides_.push_back(sides_of(layer_of(emitter, scene).points.front(), {}));
}

std::uint32_t Registry::sides_of(const Point& point, const std::vector<Pose>& poses) const {
  std::uint32_t digest = 0;
  for (std::size_t k = 0; k < solids_.size(); ++k) {
    const Point drawn = poses.empty() ? point : carry_back(point, poses[k], solids_[k].convex());
    digest = 3 * digest + (solids_[k].side(drawn) < 0 ? 1 : 0);
  }
  return digest;
}

Census Registry::count(Engine& engine) const {
  const Layout& layout = engine.setup().layout;
  const Particles particles = engine.executor().read_particles().get();
  const std::vector<Pose> poses = engine.poses();
  std::atomic<std::size_t> lost = 0;
  std::atomic<std::size_t> strayed = 0;
  parallel_each(particles.size(), [&](std::size_t i) {
    const Vector position = particles.position(layout.space, i);
    const std::uint32_t sides = sides_of(point_of(position), poses);
    const std::uint32_t id = particles.id(i);
    if (id < first_sides_.size() ? sides != first_sides_[id]
                                 : std::ranges::count(emitter_sides_, sides) == 0)
      ++lost;
    if (domain_ && outside(*domain_, position, layout.dimensions)) ++strayed;
  });

  const std::size_t ever = engine.executor().tally().next_id;
  Census census{.fluid_particles = particles.size(),
                .particles_emitted = ever - first_sides_.size(),
                .particles_removed = ever - particles.size(),
                .particles_lost = lost,
                .particles_outside = strayed,
                .peak_memory_bytes = engine.executor().peak_bytes()};
  for (int r = 0; r < layout.fields.records(); ++r) {
    if ((layout.fields.kept() >> r & 1) == 0) continue;
    census.state_hash = XXH3_64bits_withSeed(particles.records[r].data(),
                                             particles.size() * sizeof(Record), census.state_hash);
  }
  return census;
}

}  // namespace riada
