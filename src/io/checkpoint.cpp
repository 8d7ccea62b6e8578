// What ties a checkpoint to its scene.

#include "io/checkpoint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "geometry/outline.hpp"
#include "io/digest.hpp"
#include "io/input_file.hpp"
#include "io/safetensors.hpp"
#include "io/scene_file.hpp"
#include "io/scene_parts.hpp"

namespace riada {
namespace {

using Json = nlohmann::ordered_json;

/// The scene without what may change on resuming. Each mesh, cloud and table is a `file` whose name
/// is a digest of its contents.
Json essence_of(Scene scene) {
  for (Mesh* mesh : meshes_of(scene)) {
    const Triangles triangles = triangles_of(*mesh, scene.dimensions);
    *mesh = {Digest().add(triangles.vertices).add(triangles.corners).text()};
  }
  for (Fluid& fluid : scene.fluids) {
    if (!fluid.cloud) continue;
    const Digest digest = Digest().add(fluid.cloud->positions).add(fluid.cloud->velocities);
    fluid.cloud = std::make_shared<Cloud>(Cloud{digest.text()});
  }
  for (Variation* table : variations_of(scene))
    table->file = Digest().add(table->times).add(table->values).text();
  for (std::size_t i = 0; i < scene.solids.size(); ++i) scene.solids[i].name = std::to_string(i);
  const auto is_like_the_first = [&](const Material& other) {
    return other.density == scene.material.density &&
           other.kinematic_viscosity == scene.material.kinematic_viscosity &&
           other.surface_tension == scene.material.surface_tension;
  };
  if (std::ranges::all_of(scene.other_materials, is_like_the_first)) scene.other_materials.clear();
  scene.material.name.clear();
  for (Material& material : scene.other_materials) material.name.clear();

  Json essence = scene_json(scene);
  for (const char* key : {"duration", "output", "probe"}) essence.erase(key);
  for (const char* key : {"neighbors", "tolerance", "max_iterations"}) essence["solver"].erase(key);
  return essence;
}

std::vector<std::size_t> table_rows(Scene scene) {
  std::vector<std::size_t> rows;
  for (const Variation* table : variations_of(scene)) rows.push_back(table->times.size());
  return rows;
}

/// "leg" holds the time that the engine is heading for, and how far off that is.
double time_of(const Tensors& state) {
  const auto found = state.find("leg");
  const auto* leg =
      found == state.end() ? nullptr : std::get_if<std::vector<double>>(&found->second.numbers);
  return leg != nullptr && leg->size() == 2 ? leg->front() - leg->back() : 0;
}

/// Drops the rows that each table has gained since it had `rows`. Gives the end of a table whose
/// new rows would make its curve jump at `time`: they bend it from its last row but one on.
std::optional<double> drop_new_rows(Scene& scene, const std::vector<std::size_t>& rows,
                                    double time) {
  std::optional<double> passed;
  const std::vector<Variation*> tables = variations_of(scene);
  for (std::size_t i = 0; i < tables.size() && rows.size() == tables.size(); ++i) {
    std::vector<double>& times = tables[i]->times;
    if (rows[i] < 2 || rows[i] >= times.size()) continue;
    times.resize(rows[i]);
    tables[i]->values.resize(rows[i]);
    if (time > times[rows[i] - 2] && std::abs(time - times.back()) > 1e-9 * time)
      passed = times.back();
  }
  return passed;
}

bool is_vector(const Json& value) {
  return value.is_array() && std::ranges::none_of(value, &Json::is_structured);
}

std::string describe(const Json& value) {
  if (value.is_null()) return "absent";
  if (value.is_primitive() || is_vector(value)) return fmt::format("{:.80}", value.dump());
  return value.is_array() ? fmt::format("a list of {}", value.size()) : "given";
}

const Json& child(const Json& table, const std::string& key) {
  static const Json absent;
  return table.contains(key) ? table[key] : absent;
}

/// Says where the two first differ. It goes no deeper than `now`, whatever a file holds.
std::optional<std::string> difference(const Json& now, const Json& then, const std::string& key) {
  const auto within = [&](const auto& step) {
    return fmt::format("{}{}{}", key, key.empty() ? "" : ".", step);
  };
  if (now.is_object() && then.is_object()) {
    if (child(now, "file") != child(then, "file"))
      return key + " has other contents than in the checkpoint";
    for (const Json* table : {&now, &then}) {
      for (const auto& item : table->items()) {
        const std::string& step = item.key();
        if (table == &then && now.contains(step)) continue;
        if (auto found = difference(child(now, step), child(then, step), within(step)))
          return found;
      }
    }
  } else if (now.is_array() && then.is_array() && !is_vector(now) && now.size() == then.size()) {
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (auto found = difference(now[i], then[i], within(i))) return found;
    }
  } else if (now != then) {
    return fmt::format("{} is {}, but {} in the checkpoint", key, describe(now), describe(then));
  }
  return std::nullopt;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& file, const Scene& scene, const Tensors& state,
                      const Sharing& sharing) {
  write_tensors(
      file, {{"scene", essence_of(scene).dump()}, {"table_rows", Json(table_rows(scene)).dump()}},
      state, sharing);
}

Tensors read_checkpoint(const std::filesystem::path& file, const Scene& scene,
                        const Sharing& sharing) try {
  auto [metadata, state] = read_tensors(file, sharing);
  // Copying or comparing a tree that is nested without end would overflow the stack.
  const Json then =
      Json::parse(metadata["scene"], [](int depth, auto, auto&) { return depth < 16; });
  const auto rows = nlohmann::json::parse(metadata["table_rows"]).get<std::vector<std::size_t>>();
  Scene earlier = scene;
  const std::optional<double> passed = drop_new_rows(earlier, rows, time_of(state));
  if (const auto found = difference(essence_of(std::move(earlier)), then, "")) {
    refuse(file.string(), fmt::format("{}; undo that change, or start a new run", *found));
  }
  if (passed) {
    refuse(file.string(),
           fmt::format("a table whose last row was at {:g} s has more rows now, which would make "
                       "it jump at t = {:g} s; undo that change, or start a new run",
                       *passed, time_of(state)));
  }
  return std::move(state);
} catch (const Json::exception&) {
  refuse_damaged(file, "its scene cannot be read");
}

}  // namespace riada
