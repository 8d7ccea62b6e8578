#include "simulation/census.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>

#include "geometry/tree.hpp"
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

/// The solids at their poses, or as they are drawn if there are none.
class Standing {
 public:
  Standing(const std::vector<Region>& solids, std::vector<Pose> poses, int dimensions)
      : solids_(solids),
        poses_(std::move(poses)),
        tree_(solids.size(), [&](std::size_t k) { return reach_of(k, dimensions); }) {}

  /// A digest of which solids a point is inside. It changes if a wall is passed.
  [[nodiscard]] std::uint32_t sides_of(const Point& point) const {
    std::uint32_t digest = 0;
    const auto gap = [&](const Box& box) { return gap_between(box_at(point), box); };
    tree_.search(0, gap, [&](std::uint32_t k) {
      const Region& solid = solids_[k];
      if (solid.side(poses_.empty() ? point : carry_back(point, poses_[k], solid.convex())) < 0)
        digest += XXH32(&k, sizeof k, 0);
    });
    return digest;
  }

 private:
  /// A box that holds a solid however it is turned.
  [[nodiscard]] Box reach_of(std::size_t k, int dimensions) const {
    const Convex<double, 3>& shape = solids_[k].convex();
    const Point pivot = poses_.empty() ? shape.center : point_of(poses_[k].drawn_center);
    const Point center = poses_.empty() ? pivot : point_of(poses_[k].center);
    const double radius =
        length(shape.center - pivot) +
        length(Point::of([&](int a) { return a < dimensions ? shape.outer[a] : 0; }));
    const Point half = Point::of([&](int a) { return shape.period[a] > 0 ? endless : radius; });
    return {vector_of(center - half), vector_of(center + half)};
  }

  const std::vector<Region>& solids_;
  std::vector<Pose> poses_;
  Tree tree_;
};

}  // namespace

Registry::Registry(const Scene& scene, const Setup& setup)
    : domain_(scene.domain), solids_(solid_regions(scene)) {
  const std::vector<Sighting> first = sightings(setup.particles, setup, {});
  first_sides_.resize(first.size());
  parallel_each(first.size(), [&, ranks = setup.team->ranks()](std::size_t k) {
    first_sides_[first[k].id / ranks] = first[k].sides;
  });
  const Standing drawn(solids_, {}, scene.dimensions);
  for (const Emitter& emitter : scene.emitters)
    emitter_sides_.push_back(drawn.sides_of(layer_of(emitter, scene).points.front()));
}

std::vector<Registry::Sighting> Registry::sightings(const Particles& particles, const Setup& setup,
                                                    const std::vector<Pose>& poses) const {
  const Standing solids(solids_, poses, setup.layout.dimensions);
  std::vector<Sighting> own(particles.size());
  parallel_each(own.size(), [&](std::size_t i) {
    own[i] = {particles.id(i, setup.layout.fields.id_record()),
              solids.sides_of(point_of(particles.position(setup.layout.space, i)))};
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
