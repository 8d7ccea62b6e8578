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
    : domain_(scene.domain), solids_(solid_regions(scene)) {
  const std::vector<Sighting> first = sightings(setup.particles, setup, {});
  first_sides_.resize(first.size());
  parallel_each(first.size(), [&, ranks = setup.team->ranks()](std::size_t k) {
    first_sides_[first[k].id / ranks] = first[k].sides;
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

std::vector<Registry::Sighting> Registry::sightings(const Particles& particles, const Setup& setup,
                                                    const std::vector<Pose>& poses) const {
  std::vector<Sighting> own(particles.size());
  parallel_each(own.size(), [&](std::size_t i) {
    own[i] = {particles.id(i, setup.layout.fields.id_record()),
              sides_of(point_of(particles.position(setup.layout.space, i)), poses)};
  });
  Team& team = *setup.team;
  return team.deal(std::move(own), [&](const Sighting& one) { return one.id % team.ranks(); });
}

Census Registry::count(Engine& engine) const {
  const Setup& setup = engine.setup();
  const Layout& layout = setup.layout;
  Team& team = *setup.team;
  const std::size_t at_start = setup.survey.fluid_particles;
  const Particles particles = engine.executor().read_particles().get();
  const auto lost =
      std::ranges::count_if(sightings(particles, setup, engine.poses()), [&](const Sighting& one) {
        return one.id < at_start ? one.sides != first_sides_[one.id / team.ranks()]
                                 : std::ranges::count(emitter_sides_, one.sides) == 0;
      });
  std::atomic<std::size_t> strayed = 0;
  parallel_each(domain_ ? particles.size() : 0, [&](std::size_t i) {
    if (domain_ && outside(*domain_, particles.position(layout.space, i), layout.dimensions))
      ++strayed;
  });

  const std::size_t ever = engine.executor().next_id();
  const std::size_t present = team.sum(particles.size());
  Census census{.fluid_particles = present,
                .particles_emitted = ever - at_start,
                .particles_removed = ever - present,
                .particles_lost = team.sum(lost),
                .particles_outside = team.sum(strayed),
                .peak_memory_bytes = team.sum(engine.executor().peak_bytes())};
  for (int r = 0; r < layout.fields.records(); ++r) {
    if ((layout.fields.kept() >> r & 1) == 0 || (r > 0 && r == layout.fields.id_record())) continue;
    census.state_hash = XXH3_64bits_withSeed(particles.records[r].data(),
                                             particles.size() * sizeof(Record), census.state_hash);
  }
  census.state_hash = team.sum(census.state_hash);
  return census;
}

}  // namespace riada
