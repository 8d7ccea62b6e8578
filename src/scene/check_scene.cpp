// Writes a scene under the keys of its file and reads it back, so that the rules are the reader's.
// Only what a file cannot even say is checked here.

#include "scene/check_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "geometry/point.hpp"
#include "io/input_file.hpp"
#include "io/scene_file.hpp"
#include "io/scene_parts.hpp"
#include "riada/error.hpp"
#include "scene/document.hpp"
#include "scene/reading.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

using Json = nlohmann::ordered_json;

toml::table table_of(const Json& object);

void append(toml::array& list, const Json& value) {
  if (value.is_object()) {
    list.push_back(table_of(value));
  } else if (value.is_array()) {
    toml::array items;
    for (const Json& item : value) append(items, item);
    list.push_back(std::move(items));
  } else if (value.is_string()) {
    list.push_back(value.get<std::string>());
  } else if (value.is_boolean()) {
    list.push_back(value.get<bool>());
  } else {
    list.push_back(value.get<double>());
  }
}

toml::table table_of(const Json& object) {
  toml::table table;
  for (const auto& item : object.items()) {
    toml::array value;
    append(value, item.value());
    table.insert(item.key(), std::move(value.front()));
  }
  return table;
}

[[noreturn]] void fail(std::string_view complaint) { refuse("scene", complaint); }

/// A file refers to a solid by its name.
void name_solid(std::optional<std::size_t> index, Scene& scene) {
  if (!index) return;
  if (*index >= scene.solids.size()) {
    fail(fmt::format("a fluid or a probe refers to solid {}, of {}; count them from 0", *index,
                     scene.solids.size()));
  }
  scene.solids[*index].name = label_of(scene, *index);
}

void check_material(std::size_t number, const Scene& scene) {
  if (number < scene.material_count()) return;
  fail(fmt::format("a fluid or an emitter refers to material {}, of {}; count them from 0", number,
                   scene.material_count()));
}

void check_direction(const Vector& direction) {
  if (direction == Vector{} || std::abs(length(point_of(direction)) - 1) < 1e-6) return;
  fail(fmt::format("the direction [{:g}] is no unit vector; divide it by its length",
                   fmt::join(direction, ", ")));
}

void check_box(const Shape& shape, const Box& needed, double spacing) {
  const Box* box = std::get_if<Box>(&shape);
  for (int axis = 0; axis < 3; ++axis) {
    if (box != nullptr && box->min[axis] <= needed.min[axis] + spacing / 2 &&
        box->max[axis] >= needed.max[axis] - spacing / 2) {
      continue;
    }
    fail(
        fmt::format("a fluid's shape is no box around its cloud; make it one from [{:g}] to [{:g}]",
                    fmt::join(needed.min, ", "), fmt::join(needed.max, ", ")));
  }
}

/// Keeps of a table in good order only its ends and its extremes, which are all that rules can
/// fault.
void abridge(Variation& table) {
  const auto is_finite = [](const Vector& v) { return std::isfinite(v[0] + v[1] + v[2]); };
  const std::size_t count = table.times.size();
  if (count == 0 || count > limits::table_rows || count != table.values.size() ||
      std::ranges::adjacent_find(table.times, std::not_fn(std::less{})) != table.times.end() ||
      !std::ranges::all_of(table.values, is_finite)) {
    return;
  }
  std::set<std::size_t> rows{0, count - 1};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::ranges::minmax_element(table.values, {}, [axis](const Vector& v) { return v[axis]; });
    for (const auto row : {low, high}) rows.insert(row - table.values.begin());
  }
  const std::vector<double> times = std::exchange(table.times, {});
  const std::vector<Vector> values = std::exchange(table.values, {});
  for (const std::size_t row : rows) {
    table.times.push_back(times[row]);
    table.values.push_back(values[row]);
  }
}

/// The same with names that the reader will not open in place of meshes and clouds, and with all
/// its tables written out.
Scene lightened(Scene scene) {
  for (Mesh* mesh : meshes_of(scene)) {
    if (!mesh->surface) fail("a mesh has no surface; make it with load_mesh or make_mesh");
    mesh->file = "mesh";
  }
  for (Fluid& fluid : scene.fluids) {
    if (fluid.cloud) fluid.cloud = std::make_shared<Cloud>(Cloud{.file = "cloud"});
    name_solid(fluid.within, scene);
  }
  for (const Probe& probe : scene.probes) name_solid(probe.solid, scene);
  scene.material.name.clear();
  for (Material& material : scene.other_materials) material.name.clear();
  for (Variation* variation : variations_of(scene)) variation->file.clear();
  return scene;
}

void read_back(const Scene& scene) {
  const auto read = [](const Scene& light) {
    read_scene(table_of(scene_json(light)), {.opens_meshes = false, .opens_clouds = false});
  };
  Scene brief = lightened(scene);
  for (Variation* table : variations_of(brief)) abridge(*table);
  try {
    read(brief);
  } catch (const InputError&) {
    read(lightened(scene));  // So that the message has the number of the row.
    throw;
  }
}

}  // namespace

void check_scene_text(std::string_view text, const std::string& name) {
  read_scene(read_document(text, name, {}), {.opens_meshes = false});
}

void check_scene(const Scene& scene) {
  if (scene.dimensions == 2 && scene.gravity[2] != 0) {
    fail(
        fmt::format("gravity is [{:g}], but in 2D the second axis points up and the third is 0; "
                    "set it, as to {{0, -9.81, 0}}",
                    fmt::join(scene.gravity, ", ")));
  }
  for (const Fluid& fluid : scene.fluids) check_material(fluid.material, scene);
  for (const Emitter& emitter : scene.emitters) check_material(emitter.material, scene);
  read_back(scene);

  for (const Fluid& fluid : scene.fluids) {
    if (!fluid.cloud) continue;
    check_box(fluid.shape, check_cloud(*fluid.cloud, scene, "scene"), scene.spacing);
  }
  for (const Solid& solid : scene.solids) check_direction(solid.slide.face);
  for (const Emitter& emitter : scene.emitters) check_direction(emitter.opening.direction);
  for (const Outlet& outlet : scene.outlets) check_direction(outlet.opening.direction);
}

}  // namespace riada
