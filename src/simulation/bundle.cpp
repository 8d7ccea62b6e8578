#include "simulation/bundle.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "backends/webgpu/plan.hpp"
#include "riada/error.hpp"
#include "simulation/indexing.hpp"
#include "simulation/stage_writer.hpp"

namespace riada {
namespace {

using nlohmann::json;

json json_of(const std::vector<wgsl::Op>& ops) {
  json list = json::array();
  for (const wgsl::Op& op : ops)
    list.push_back(op.body.empty() ? json(op.kernel)
                                   : json{{"loop", op.loop}, {"body", json_of(op.body)}});
  return list;
}

json json_of(const wgsl::Kernel& kernel) {
  json bindings = json::array();
  for (const auto& [buffer, type] : kernel.bindings)
    bindings.push_back({{"buffer", buffer}, {"type", type}});
  return {{"name", kernel.name},
          {"code", kernel.code},
          {"bindings", bindings},
          {"groups", kernel.groups}};
}

/// Where in the buffer "state" the player finds each thing that it reads or writes.
json word_places() {
  const auto state = [](std::size_t offset) { return offset / sizeof(float); };
  return {{"remaining", RIADA_WORD(clock.remaining)},
          {"budget", RIADA_WORD(clock.budget)},
          {"dt", RIADA_WORD(clock.dt)},
          {"last_dt", RIADA_WORD(clock.last_dt)},
          {"pace", RIADA_WORD(clock.pace)},
          {"raised_pace", RIADA_WORD(clock.raised_pace)},
          {"diverged", RIADA_WORD(clock.diverged)},
          {"radius", RIADA_WORD(settings.radius)},
          {"particle_volume", RIADA_WORD(settings.particle_volume)},
          {"rest_density", RIADA_WORD(settings.rest_density)},
          {"viscosity", RIADA_WORD(settings.viscosity)},
          {"stiffness", RIADA_WORD(settings.stiffness)},
          {"time_step", RIADA_WORD(settings.time_step)},
          {"longest_step", RIADA_WORD(settings.longest_step)},
          {"lightness", RIADA_WORD(settings.lightness)},
          {"gravity", RIADA_WORD(settings.gravity)},
          {"pointer_position", RIADA_WORD(pointer.position)},
          {"pointer_line", RIADA_WORD(pointer.line)},
          {"pointer_radius", RIADA_WORD(pointer.radius)},
          {"pointer_strength", RIADA_WORD(pointer.strength)},
          {"failures", RIADA_WORD(effort.failures)},
          {"count", state(offsetof(wgsl::State, tally.count))},
          {"skipping", state(offsetof(wgsl::State, skipping))},
          {"stalled", state(offsetof(wgsl::State, stalled))},
          {"peaks", state(offsetof(wgsl::State, peaks))},
          {"rounds", state(offsetof(wgsl::State, rounds))}};
}

/// WGSL for a kernel that binds the buffer "record1".
std::string material_reader(const Setup& setup, const wgsl::Sizes& sizes) {
  const auto [buffer, start] = wgsl::record_place(material_record, sizes);
  const std::string word =
      fmt::format("bitcast<f32>({}[{}u + i].w)", buffer, start / sizeof(Record));
  return fmt::format("fn material_of(i: u32) -> f32 {{\n  return {};\n}}\n",
                     setup.features.several ? word : "0.0");
}

/// Where in the buffer "rows" each solid has its centre and its axes.
template <int D>
json pose_places(const Setup& setup) {
  std::vector<float> rows = setup.layout.stage->rows;
  json places = json::array();
  for (int k = 0; k < setup.features.solids; ++k) {
    auto& barrier = row_in<Barrier<float, D>>(rows, &Directory<float>::barriers, k);
    places.push_back({{"center", &barrier.shape.center[0] - rows.data()},
                      {"axes", &barrier.carriage.axes.rows[0][0] - rows.data()}});
  }
  return places;
}

/// A player cannot grow, so its emitters pause when it is full. Fluid that flows through needs
/// some slack, or a full channel would never start.
std::size_t capacity_of(const Setup& setup) {
  const std::size_t most = setup.survey.most_particles;
  const auto layer = static_cast<std::size_t>(setup.settings.least_room);
  return most + layer + (setup.features.emits && setup.features.deletes ? most / 8 + 4 * layer : 0);
}

json cells_of(const Layout& layout) {
  json cells{{"size", Vector{}}, {"corner", Vector{}}, {"counts", nullptr}};
  for (int a = 0; a < 3; ++a) {
    const Grid::Axis& axis = layout.grid.axes[a];
    const double tick = a < layout.dimensions
                            ? layout.space.unit[a] * Space::lap / layout.space.ticks_per_lap[a]
                            : 0;
    cells["size"][a] = tick * ticks_per_cell;
    cells["corner"][a] =
        tick * static_cast<double>(layout.grid.hashed() ? axis.first % ticks_per_cell : axis.first);
    if (!layout.grid.hashed()) cells["counts"][a] = axis.cells;
  }
  return cells;
}

/// The radii and indexes that the lab can switch between, the scene's own first.
std::vector<Layout> layouts_of(const Scene& scene, const Setup& setup) {
  std::vector<Layout> layouts{setup.layout};
  for (const float support :
       std::set{1.8f, 2.0f, 2.2f, 2.4f, 2.6f, 2.8f, 3.0f, setup.layout.support}) {
    for (const IndexKind kind : {IndexKind::grid, IndexKind::hash}) {
      try {
        const Layout layout = reindexed(scene, setup, support, kind);
        if (layout.grid.bins() <= 64 * setup.planned + (1 << 20)) layouts.push_back(layout);
      } catch (
          const InputError&) {  // The radius does not fit the period, or the grid is too large.
      }
    }
  }
  return layouts;
}

}  // namespace

Bundle make_bundle(const Scene& scene, const Setup& setup) {
  const std::size_t count = setup.particles.size();
  const std::vector<Layout> layouts = layouts_of(scene, setup);
  const std::size_t capacity = capacity_of(setup);
  wgsl::Sizes sizes{capacity, 0, 0};
  for (const Layout& layout : layouts) sizes.bins = std::max(sizes.bins, layout.grid.bins());

  wgsl::Plan plan(setup.layout, sizes, wgsl::engine_tracers());
  std::vector<wgsl::Op> show = plan.add(setup.solver.report.steps());
  const std::string material = material_reader(setup, sizes);
  show.push_back(plan.add_files("show", {"space", "show"}, material));
  const wgsl::Op inspect =
      plan.add_files("inspect", {"space", "bins", "runs", "inspect"}, material);

  wgsl::State state;
  Common<float> globals{.settings = setup.settings, .timeline = setup.timeline};
  globals.settings.least_room = 0;
  std::ranges::copy(numbers_of<float>(globals), state.globals.begin());
  state.tally.next_id = static_cast<std::uint32_t>(count);
  state.tally.keep(state.tally.next_id, state.globals.data(), capacity);

  json out{{"count", count},
           {"capacity", capacity},
           {"layer", setup.settings.least_room},
           {"dimensions", scene.dimensions},
           {"solids", scene.dimensions == 2 ? pose_places<2>(setup) : pose_places<3>(setup)},
           {"buffers", wgsl::buffer_sizes(setup.layout, sizes)},
           {"programs",
            {{"start", json_of(plan.add(setup.solver.start.steps()))},
             {"advance", json_of(plan.add(setup.solver.advance.steps()))},
             {"show", json_of(show)},
             {"inspect", json_of({inspect})}}},
           {"words", word_places()},
           {"state", std::bit_cast<std::array<std::uint32_t, sizeof(state) / 4>>(state)},
           {"rows", setup.layout.stage->rows}};
  out["buffers"]["places"] = capacity * sizeof(Record);
  out["buffers"]["notes"] = 8 * sizeof(std::uint32_t);
  for (const wgsl::Kernel& kernel : plan.kernels()) out["kernels"].push_back(json_of(kernel));
  for (const Layout& layout : layouts) {
    out["layouts"].push_back({{"support", std::round(layout.support * 1e5) / 1e5},
                              {"index", layout.grid.hashed() ? "hash" : "grid"},
                              {"radius", layout.space.radius},
                              {"slots", layout.grid.slots},
                              {"cells", cells_of(layout)},
                              {"world", wgsl::world_words(layout, sizes)}});
  }

  std::string particles;
  for (int r = 0; r < setup.layout.fields.records(); ++r) {
    if ((setup.layout.fields.kept() >> r & 1) == 0) continue;
    out["records"].push_back(json(wgsl::record_place(r, sizes)));
    particles.append(reinterpret_cast<const char*>(setup.particles.records[r].data()),
                     count * sizeof(Record));
  }
  particles.append(reinterpret_cast<const char*>(setup.layout.stage->lookups.data()),
                   setup.layout.stage->bytes());
  return {out.dump(), std::move(particles)};
}

}  // namespace riada
