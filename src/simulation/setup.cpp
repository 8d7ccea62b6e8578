#include "simulation/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backends/backends.hpp"
#include "neighbors/cpu_index.hpp"
#include "neighbors/plan.hpp"
#include "riada/error.hpp"
#include "scene/formula.hpp"
#include "scene/limits.hpp"
#include "simulation/indexing.hpp"
#include "simulation/materials.hpp"
#include "simulation/openings.hpp"
#include "simulation/scales.hpp"
#include "simulation/solids.hpp"

namespace riada {
namespace {

constexpr double most_particles = 2e9;  // On one device.
constexpr double rank_margin = 1.4;     // For ghosts, imbalance and room to grow.
constexpr double most_spacings = 5e5;   // Across a scene. Beyond, floats could not place a wall.
constexpr double default_tolerance = 1e-4;
constexpr int default_iterations = 100;
constexpr double gibibyte = 1 << 30;

Device usable_device(Backend backend, Team& team) {
  Device device = claim_device(backend, team);
  if (device.usable) return device;
  throw InputError(
      fmt::format("the {} back end cannot run: {}; leave out --backend, or see `riada devices`",
                  name_of(backend), device.description));
}

/// Lighter particles pack closer under dfsph, and need no more neighbours than others do.
double support_of(const Scene& scene, const Solver& solver) {
  const double packed =
      scene.solver.method == Method::dfsph ? std::clamp(scene.particle_volume, 0.7, 1.0) : 1;
  return scene.solver.support.value_or(solver.support * std::pow(packed, 1.0 / scene.dimensions));
}

Layout bare_layout(const Scene& scene, const Solver& solver) {
  Layout layout;
  layout.dimensions = scene.dimensions;
  layout.fields = solver.fields();
  layout.support = static_cast<float>(support_of(scene, solver));
  return layout;
}

/// Returns the bytes that the device needs for this rank.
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
  // The solves count the particles of all ranks in a sum, which has 31 bits before its point.
  const bool solves = setup.method == Method::dfsph || setup.features.staged;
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

Settings<float> settings_of(const Scene& scene, const Survey& survey) {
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
      .most_rounds = static_cast<float>(scene.solver.max_iterations.value_or(default_iterations))};
}

/// Viscosity is solved for where that pays. A step of wcsph then costs about as much as 8 others.
bool is_staged(const Setup& setup) {
  if (setup.method != Method::wcsph) return setup.method == Method::dfsph;
  Settings<float> staged = setup.settings;
  staged.staged = 1;
  return staged.blend.mixed > 0 ||
         setup.stable_step(staged) > 8 * setup.stable_step(setup.settings);
}

bool deletes(const Scene& scene) { return !scene.sinks.empty() || !scene.outlets.empty(); }

/// A scene that deletes particles may never hold all that it emits, nor a tank more than its fill.
double most_particles_of(const Scene& scene, const std::optional<Box>& enclosure, double start) {
  if (scene.emitters.empty()) return start;
  const double cell = scene.particle_volume * std::pow(scene.spacing, scene.dimensions);
  const double room = volume_of(enclosure.value_or(scene_bounds(scene)), scene.dimensions) / cell;
  return std::max(start, enclosure || deletes(scene) ? std::min(start + most_emitted(scene), room)
                                                     : start + most_emitted(scene));
}

/// The box that the fluid stays in, if there is one.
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
  const int contact_points = add_solids(writer, scene, setup.survey.radius);
  setup.settings.least_room = static_cast<float>(add_openings(writer, scene, setup.survey.radius));
  const Signal<float> gravity = writer.add_signal(scene.gravity_variation, 1);
  writer.directory.gravity = writer.add(std::vector{gravity}).first;
  setup.timeline.gravity = writer.value_of(gravity, 0);
  add_materials(writer, scene);
  setup.layout.stage = writer.finish();

  const bool moves = std::ranges::any_of(scene.solids, &Solid::moves);
  const bool slides = std::ranges::any_of(
      scene.solids, [](const Solid& solid) { return solid.slide.velocity != Vector{}; });
  setup.features = {
      .timed = moves || !scene.emitters.empty() || scene.gravity_variation.varies(),
      .varies_gravity = scene.gravity_variation.varies(),
      .emits = !scene.emitters.empty(),
      .deletes = deletes(scene),
      .plain = setup.settings.sealed == 0 && writer.directory.zones.count == 0 && !slides,
      .solids = moves || writer.directory.measured > 0 ? static_cast<int>(scene.solids.size()) : 0,
      .contact_points = contact_points,
      .several = scene.material_count() > 1,
      .taut = setup.settings.tension + setup.settings.blend.tautest > 0,
      .staged = setup.settings.staged > 0};
  setup.solver = make_solver(setup.method, setup.features);
  setup.layout.fields = setup.solver.fields();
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

/// Such a body would feel the liquid only through its pressure, which comes many steps too late.
void require_grip(const Scene& scene, double time_step) {
  const double viscosity = range_of(scene, &Material::kinematic_viscosity).second;
  if (scene.solver.method != Method::dfsph || viscosity * time_step < 10 * power<2>(scene.spacing))
    return;
  for (const Solid& solid : scene.solids) {
    if (!solid.body || solid.wall != Wall::free_slip) continue;
    throw InputError(fmt::format(
        "{}: dfsph cannot move a free-slip body in a liquid of {:g} m²/s at this spacing; "
        "write wall = \"no-slip\", or take the method \"wcsph\"",
        solid.source, viscosity));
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
  setup.layout = bare_layout(scene, setup.solver);
  require_plausible_meshes(scene);
  require_memory(scene, setup, estimate_particles(scene));

  survey.radius = support_of(scene, setup.solver) * scene.spacing;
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
  survey.reference_speed = reference_speed(scene, team.maximum(fastest));
  survey.sound_speed = sound_speed(scene, survey.reference_speed, setup.solver.mach);
  require_slow_emitters(scene, survey.sound_speed);
  setup.settings = settings_of(scene, survey);
  setup.settings.sealed = flag<float>(filling.sealed && !may_open(scene, count));
  // A round carries pressure about a spacing far, and it must outrun the flow.
  const double across = pressure_reach(scene, setup.settings.sealed > 0) / scene.spacing;
  setup.settings.least_rounds =
      std::clamp(narrow(across / 16), 2.0f, setup.settings.most_rounds / 2);
  setup.settings.closed = setup.settings.sealed * flag<float>(scene.outlets.empty());
  setup.settings.staged = flag<float>(is_staged(setup));
  survey.time_step = choose_time_step(setup, setup.settings, scene.solver.time_step_source);
  require_grip(scene, survey.time_step);

  setup.enclosure = enclosure_of(scene, filling.enclosure);
  survey.most_particles =
      static_cast<std::size_t>(most_particles_of(scene, setup.enclosure, count));
  // The duration must not count here, or a run that is prolonged would be sorted otherwise.
  setup.planned = filling.count + (scene.emitters.empty() ? 0 : 1 << 15);
  lay_out_space(scene, setup);
  set_the_stage(scene, setup);
  if (count + most_emitted(scene) > most_particles && survey.device.backend != Backend::webgpu)
    setup.layout.fields.widen_ids();
  survey.memory_bytes = require_memory(scene, setup, static_cast<double>(survey.most_particles));

  setup.particles = make_particles(scene, filling.seeds, setup);
  survey.index = setup.layout.grid.hashed() ? IndexKind::hash : IndexKind::grid;
  survey.index_bytes = index_bytes(setup.layout.grid, survey.fluid_particles);
  survey.collision_share = hash_collisions(setup.layout, setup.particles);
  return setup;
}

}  // namespace riada
