#include "simulation/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/backends.hpp"
#include "neighbors/cpu_index.hpp"
#include "neighbors/plan.hpp"
#include "riada/error.hpp"
#include "scene/formula.hpp"
#include "scene/limits.hpp"
#include "simulation/capacity.hpp"
#include "simulation/flocks.hpp"
#include "simulation/indexing.hpp"
#include "simulation/materials.hpp"
#include "simulation/openings.hpp"
#include "simulation/scales.hpp"
#include "simulation/solids.hpp"
#include "solvers/liquid.hpp"

namespace riada {
namespace {

constexpr double default_tolerance = 1e-4;
constexpr int default_iterations = 100;

Device usable_device(Backend backend, Team& team) {
  Device device = claim_device(backend, team);
  if (device.usable) return device;
  throw InputError(
      fmt::format("the {} back end cannot run: {}; leave out --backend, or see `riada devices`",
                  name_of(backend), device.description));
}

/// Lighter particles pack closer under dfsph, and need no more neighbours than others do.
double support_of(const Scene& scene, const Solver& solver) {
  const double volume = scene.solver.method == Method::dfsph ? scene.particle_volume : 1;
  return scene.solver.support.value_or(solver.support *
                                       relative_pitch(std::min(volume, 1.0), scene.dimensions));
}

Settings<float> settings_of(const Scene& scene, const Survey& survey) {
  const auto slips = [](const Solid& solid) { return solid.body && solid.wall == Wall::free_slip; };
  return {
      .spacing = narrow(scene.spacing),
      .radius = narrow(survey.radius),
      .particle_volume = narrow(scene.particle_volume),
      .rest_density = narrow(scene.material.density),
      .viscosity = narrow(scene.material.kinematic_viscosity),
      .stiffness = narrow(power<2>(survey.sound_speed)),
      .time_step = narrow(scene.solver.time_step.value_or(0)),
      .longest_step = 0,
      .gravity = narrow(point_of(scene.gravity)),
      .briskness = narrow(briskness(scene, survey.reference_speed)),
      .lightness = narrow(lightness_of(scene, survey.radius)),
      .tension = narrow(scene.material.surface_tension),
      .blend = blend_of(scene),
      .rigid = flag<float>(scene.solver.method == Method::dfsph),
      .tolerance = narrow(scene.solver.tolerance.value_or(default_tolerance)),
      .most_rounds = static_cast<float>(scene.solver.max_iterations.value_or(default_iterations)),
      .slippery = flag<float>(std::ranges::any_of(scene.solids, slips))};
}

/// Viscosity is solved for where that pays. A step of wcsph then costs about as much as 8 others.
bool is_staged(const Setup& setup) {
  if (setup.method != Method::wcsph) return setup.method == Method::dfsph;
  Settings<float> staged = setup.settings;
  staged.staged = 1;
  const double explicit_step = setup.stable_step(setup.settings);
  const bool short_enough = staged.time_step > 0 && staged.time_step <= explicit_step;
  return staged.blend.mixed > 0 || (!short_enough && setup.stable_step(staged) > 8 * explicit_step);
}

/// All but the contact points, which are known once the stage is set.
Features features_of(const Scene& scene, const Settings<float>& settings) {
  const bool moves = std::ranges::any_of(scene.solids, &Solid::moves);
  const bool slides = std::ranges::any_of(
      scene.solids, [](const Solid& solid) { return solid.slide.velocity != Vector{}; });
  const bool weighed = std::ranges::any_of(scene.probes, &Probe::reads_load);
  const bool zoned = !scene.emitters.empty() || deletes(scene) || !scene.absorbers.empty();
  return {
      .timed = moves || !scene.emitters.empty() || scene.gravity_variation.varies(),
      .varies_gravity = scene.gravity_variation.varies(),
      .emits = !scene.emitters.empty(),
      .deletes = deletes(scene),
      .plain = settings.sealed == 0 && !zoned && !slides,
      .solids = moves || weighed ? static_cast<int>(scene.solids.size()) : 0,
      .flocks = scene.solids.size() > few_solids ? static_cast<int>(flocks_of(scene).size()) : 0,
      .several = scene.material_count() > 1,
      .taut = settings.tension + settings.blend.tautest > 0,
      .staged = settings.staged > 0};
}

/// Derives the scales, the settings and the fields, for particles that start at up to `fastest`.
void choose_numerics(const Scene& scene, Setup& setup, double fastest, bool sealed) {
  Survey& survey = setup.survey;
  Settings<float>& settings = setup.settings;
  survey.reference_speed = reference_speed(scene, fastest);
  survey.sound_speed = sound_speed(scene, survey.reference_speed, setup.solver.mach);
  settings = settings_of(scene, survey);
  settings.sealed = flag<float>(sealed);
  // A round carries pressure about a spacing far, and it must outrun the flow.
  const double across = pressure_reach(scene, sealed) / scene.spacing;
  settings.least_rounds = std::clamp(narrow(across / 16), 2.0f, settings.most_rounds / 2);
  settings.closed = flag<float>(sealed && scene.outlets.empty());
  settings.staged = flag<float>(is_staged(setup));
  setup.features = features_of(scene, settings);
  setup.layout.fields = make_solver(setup.method, setup.features).fields();
}

/// Whether fluid that is sealed in may gain a surface: by a sink, or when a gate lets it into the
/// empty part of its container.
bool may_open(const Scene& scene, double particles) {
  const double filled = particles * std::pow(scene.spacing, scene.dimensions);
  double room = 0;
  for (const Solid& solid : scene.solids)
    room += (solid.container ? 1 : -1) * volume_of(solid.shape, scene.dimensions);
  const auto is_gate = [](const Solid& solid) {
    return !solid.container &&
           (solid.moves() || !solid.name.empty());  // A name lets it be steered.
  };
  return !scene.sinks.empty() ||
         (std::ranges::any_of(scene.solids, is_gate) && room > 1.1 * filled);
}

/// Lays out the stage, and makes the solver for what is on it.
void set_the_stage(const Scene& scene, Setup& setup) {
  StageWriter writer(setup.layout.space.origin);
  setup.features.contact_points = add_solids(writer, scene, setup.survey.radius);
  setup.settings.least_room = static_cast<float>(add_openings(writer, scene, setup.survey.radius));
  const Signal<float> gravity = writer.add_signal(scene.gravity_variation, 1);
  writer.directory.gravity = writer.add(std::vector{gravity}).first;
  setup.timeline.gravity = writer.value_of(gravity, 0);
  add_materials(writer, scene);
  setup.layout.stage = writer.finish();
  setup.solver = make_solver(setup.method, setup.features);
  for (const Solid& solid : scene.solids)
    setup.centers.push_back(vector_of(center_of(solid, scene.dimensions)));
}

void require_slow_emitters(const Scene& scene, double sound_speed) {
  for (const Emitter& emitter : scene.emitters) {
    if (top_speed(emitter) < 0.3 * sound_speed) continue;
    throw InputError(
        fmt::format("{}: this emitter reaches {:g} m/s, too near the speed of sound of {:g} m/s; "
                    "raise that, or leave it out",
                    emitter.source, top_speed(emitter), sound_speed));
  }
}

void apply_formulas(const Scene& scene, std::vector<Seed>& seeds) {
  for (std::size_t k = 0; k < 3 * scene.fluids.size(); ++k) {
    const Fluid& fluid = scene.fluids[k / 3];
    const std::string& text = fluid.formulas.at(k % 3);
    if (text.empty()) continue;
    Formula formula(text, fluid.source);
    for (Seed& seed : seeds) {
      if (seed.block != k / 3) continue;
      const double speed = formula.at(vector_of(seed.position));
      seed.velocity[static_cast<int>(k % 3)] += speed - fluid.velocity.at(k % 3);
      if (limits::velocity.holds(speed)) continue;
      throw InputError(fmt::format(
          "{}: the velocity \"{}\" is {:g} m/s at [{:g}]; keep it within ±{:.0f}", fluid.source,
          text, speed, fmt::join(vector_of(seed.position), ", "), limits::velocity.max));
    }
  }
}

Particles make_particles(const Scene& scene, const std::vector<Seed>& seeds, const Setup& setup) {
  Particles particles(setup.layout.fields.records(), seeds.size());
  parallel_each(seeds.size(), [&](std::uint32_t i) {
    const Seed& seed = seeds[i];
    setup.layout.space.encode(vector_of(seed.position), particles.records[low_record][i],
                              particles.records[high_record][i]);
    particles.set_id(i, setup.layout.fields.id_record(), seed.id);
    for (int a = 0; a < scene.dimensions; ++a) {
      particles.set_number(Velocity<float, 3>::info, i, a, seed.velocity[a]);
    }
    if (const auto& field = setup.solver.pressure)
      particles.set_number(*field, i, 0, setup.solver.at_head(setup.settings, seed.head));
    if (setup.features.several) {
      particles.set_number(MaterialNumber<float, 3>::info, i, 0,
                           static_cast<double>(scene.fluids[seed.block].material));
    }
  });
  return particles;
}

double hash_collisions(const Layout& layout, const Particles& particles) {
  if (!layout.grid.hashed()) return 0;
  std::vector<Ticks> ticks(particles.size());
  parallel_each(ticks.size(), [&](std::size_t i) {
    ticks[i] = layout.grid.locate(
        layout.space.ticks(particles.records[low_record][i], particles.records[high_record][i]));
  });
  return collision_share(layout.grid, ticks);
}

}  // namespace

double choose_time_step(const Setup& setup, const Settings<float>& settings,
                        const std::string& source) {
  const double stable = setup.stable_step(settings);
  const double step = setup.step_at_rest(settings);
  if (step <= 1.2 * stable) return step;
  throw InputError(
      fmt::format("{}: a time step of {:g} s is {:.3g} times the stable one; write {:.2g} or less, "
                  "or leave it out",
                  source, step, step / stable, 0.8 * stable));
}

Setup prepare(const Scene& scene, Backend backend, Team& team) {
  Setup setup;
  setup.team = &team;
  Survey& survey = setup.survey;
  survey.device = usable_device(backend, team);
  setup.method = scene.solver.method;
  setup.solver = make_solver(setup.method);
  const double support = support_of(scene, setup.solver);
  setup.layout.dimensions = scene.dimensions;
  setup.layout.support = narrow(support);
  survey.radius = support * scene.spacing;

  // Filling takes long, so what cannot fit is refused before it.
  require_plausible_meshes(scene);
  choose_numerics(scene, setup, 0, false);
  require_memory(scene, setup, estimate_particles(scene));
  survey.bounds = scene_bounds(scene);
  require_sound_sizes(scene, survey.bounds, survey.radius);
  require_memory(scene, setup, most_particles_of(scene, survey.bounds, 0));

  Filling filling = fill(scene, team);
  apply_formulas(scene, filling.seeds);
  const auto count = static_cast<double>(filling.count);
  double fastest = 0;
  for (const Seed& seed : filling.seeds) fastest = std::max(fastest, length(seed.velocity));
  survey.fluid_particles = filling.count;
  survey.warnings = filling.warnings;
  choose_numerics(scene, setup, team.maximum(fastest), filling.sealed && !may_open(scene, count));
  require_slow_emitters(scene, survey.sound_speed);
  survey.time_step = choose_time_step(setup, setup.settings, scene.solver.time_step_source);

  setup.enclosure = enclosure_of(scene, filling.enclosure);
  survey.most_particles =
      static_cast<std::size_t>(most_particles_of(scene, setup.enclosure, count));
  // The duration must not count here, or a run that is prolonged would be sorted otherwise.
  setup.planned = filling.count + (scene.emitters.empty() ? 0 : 1 << 15);
  lay_out_space(scene, setup);
  set_the_stage(scene, setup);
  if (needs_wide_ids(scene, count) && survey.device.backend != Backend::webgpu)
    setup.layout.fields.widen_ids();
  survey.memory_bytes = require_memory(scene, setup, static_cast<double>(survey.most_particles));

  setup.particles = make_particles(scene, filling.seeds, setup);
  survey.index = setup.layout.grid.hashed() ? IndexKind::hash : IndexKind::grid;
  survey.index_bytes = index_bytes(setup.layout.grid, survey.fluid_particles);
  survey.collision_share = hash_collisions(setup.layout, setup.particles);
  return setup;
}

}  // namespace riada
