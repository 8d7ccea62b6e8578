#include "riada/simulation.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "neighbors/cpu_index.hpp"
#include "simulation/engine.hpp"
#include "simulation/probes.hpp"

namespace riada {
namespace {

/// For each id, a digest of which solids the particle is inside. It changes if a wall is passed.
std::vector<std::uint32_t> sides_by_id(const Particles& particles, const Space& space,
                                       const std::vector<Region>& solids) {
  std::vector<std::uint32_t> sides(particles.size());
  parallel_each(particles.size(), [&](std::size_t i) {
    const Point position = point_of(particles.position(space, i));
    std::uint32_t digest = 0;
    for (const Region& solid : solids) digest = 3 * digest + (solid.distance(position) < 0 ? 1 : 0);
    sides[particles.id(i)] = digest;
  });
  return sides;
}

bool outside(const Domain& domain, const Vector& position, int dimensions) {
  for (int a = 0; a < dimensions; ++a) {
    if (!domain.periodic[a] && (position[a] < domain.box.min[a] || position[a] > domain.box.max[a]))
      return true;
  }
  return false;
}

}  // namespace

struct Simulation::State {
  State(const Scene& scene, Setup setup, int threads)
      : domain(scene.domain),
        solids(solid_regions(scene)),
        sides(sides_by_id(setup.particles, setup.layout.space, solids)),
        probes(scene, setup.survey.radius),
        engine(std::move(setup), threads) {
    engine.executor().write_gauges(probes.gauges(engine.setup().layout));
  }

  std::optional<Domain> domain;
  std::vector<Region> solids;
  std::vector<std::uint32_t> sides;  ///< At the start.
  Probes probes;
  Engine engine;
};

Survey survey(const Scene& scene, const RunOptions& options) {
  return prepare(scene, options.backend).survey;
}

Simulation::Simulation(const Scene& scene, const RunOptions& options)
    : state_(std::make_unique<State>(scene, prepare(scene, options.backend), options.threads)) {}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance_to(double time, const std::function<bool()>& go_on) {
  state_->engine.advance_to(time, go_on);
}

std::vector<PassTime> Simulation::profile(int steps) { return state_->engine.profile(steps); }

std::future<Frame> Simulation::frame() { return state_->engine.frame(); }

std::vector<double> Simulation::read_probes() {
  if (state_->probes.empty()) return {};
  Executor& executor = state_->engine.executor();
  executor.run(state_->engine.setup().solver.sample);
  return state_->probes.values(executor.read_gauges());
}

Census Simulation::census() {
  const Layout& layout = state_->engine.setup().layout;
  const Particles particles = state_->engine.executor().read_particles().get();
  Census census{.fluid_particles = particles.size(),
                .peak_memory_bytes = state_->engine.executor().peak_bytes()};
  const std::vector<std::uint32_t> sides = sides_by_id(particles, layout.space, state_->solids);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    census.particles_lost += sides[i] != state_->sides[i] ? 1 : 0;
    const Vector position = particles.position(layout.space, i);
    census.particles_outside +=
        state_->domain && outside(*state_->domain, position, layout.dimensions) ? 1 : 0;
  }
  for (int r = 0; r < layout.fields.records(); ++r) {
    if ((layout.fields.kept() >> r & 1) == 0) continue;
    census.state_hash = XXH3_64bits_withSeed(particles.records[r].data(),
                                             particles.size() * sizeof(Record), census.state_hash);
  }
  return census;
}

const Survey& Simulation::survey() const { return state_->engine.setup().survey; }
double Simulation::time() const { return state_->engine.time(); }
std::uint64_t Simulation::steps() const { return state_->engine.steps(); }

}  // namespace riada
