#include "io/scene_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>

#include "geometry/outline.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

using Json = nlohmann::ordered_json;

// What has no place in 2D is written unless it is 0, so that the reader can refuse it.

template <class Value>
Json components(const std::array<Value, 3>& vector, int dimensions) {
  const bool flat = dimensions == 2 && vector[2] == Value{};
  return std::vector(vector.begin(), vector.begin() + (flat ? 2 : 3));
}

Json turn(const Vector& about, int dimensions) {
  return dimensions == 2 && about[0] == 0 && about[1] == 0 ? Json(about[2]) : Json(about);
}

void put(Json& table, const char* key, const std::optional<double>& number) {
  if (number) table[key] = *number;
}

Json solver_json(const SolverSettings& solver) {
  Json table{{"method", method_words.at(static_cast<std::size_t>(solver.method))},
             {"neighbors", name_of(solver.neighbors)}};
  put(table, "support", solver.support);
  put(table, "time_step", solver.time_step);
  put(table, "stiffness", solver.stiffness);
  put(table, "sound_speed", solver.sound_speed);
  put(table, "tolerance", solver.tolerance);
  put(table, "max_iterations", solver.max_iterations);
  return table;
}

Json placed(Json table, const Placement& placement) {
  table.update({{"scale", placement.scale},
                {"rotate", placement.rotate},
                {"translate", placement.translate}});
  return table;
}

Json triangles_json(const Triangles& triangles) {
  return {{"vertices", triangles.vertices}, {"triangles", triangles.corners}};
}

Json mesh_json(const Mesh& mesh, int dimensions) {
  if (!mesh.file.empty()) return placed({{"file", mesh.file}}, mesh.placement);
  if (mesh.given) return placed(triangles_json(*mesh.given), mesh.placement);
  return placed(triangles_json(triangles_of(mesh, dimensions)), {});
}

Json cloud_json(const Cloud& cloud, int dimensions) {
  if (!cloud.file.empty()) return placed({{"file", cloud.file}}, cloud.placement);
  Json table;
  for (const Vector& at : cloud.positions) table["positions"].push_back(components(at, dimensions));
  for (const Vector& v : cloud.velocities) table["velocities"].push_back(components(v, dimensions));
  return table;
}

/// Empty if there is no sine.
Json sine_json(const Variation& variation, const char* key, const Json& amplitude) {
  if (variation.period == 0) return Json::object();
  return {{key, amplitude}, {"period", variation.period}, {"phase", variation.phase}};
}

/// Empty if there is no table. The components of its values go under `keys`.
Json table_json(const Variation& variation, std::span<const std::string_view> keys) {
  if (variation.times.empty() && variation.values.empty()) return Json::object();
  if (!variation.file.empty()) return {{"file", variation.file}};
  Json table{{"time", variation.times}};
  for (std::size_t axis = 0; axis < keys.size(); ++axis) {
    Json& column = table[std::string(keys[axis])] = Json::array();
    for (const Vector& value : variation.values) column.push_back(value[axis]);
  }
  return table;
}

/// As one table, unless the two disagree on a key.
void put_pair(Json& block, const char* key, const Json& translation, const Json& rotation) {
  Json both = translation;
  both.update(rotation);
  Json again = both;
  again.update(translation);
  if (!both.empty()) block[key] = again == both ? both : Json::array({translation, rotation});
}

Json slide_json(const Slide& slide, int dimensions) {
  Json table{{"velocity", components(slide.velocity, dimensions)}};
  if (slide.face != Vector{}) table["face"] = components(slide.face, dimensions);
  for (std::size_t face = 0; face < face_words.size(); ++face) {
    if (slide.face == face_normal(face)) table["face"] = face_words[face];
  }
  return table;
}

void put_body(Json& block, const Body& body, int dimensions) {
  put(block, "density", body.density);
  put(block, "mass", body.mass);
  if (body.inertia)
    block["inertia"] = dimensions == 2 ? Json((*body.inertia)[2][2]) : Json(*body.inertia);
  block["lock"] = Json::array();
  for (std::size_t axis = 0; axis < axis_words.size(); ++axis) {
    if (body.locked[axis] && has_axis(axis, dimensions)) block["lock"].push_back(axis_words[axis]);
  }
}

Json solid_json(const Solid& solid, int dimensions) {
  Json block = shape_json(solid.shape, dimensions);
  if (!solid.name.empty()) block["name"] = solid.name;
  block["container"] = solid.container;
  block["wall"] = wall_words.at(static_cast<std::size_t>(solid.wall));
  if (solid.slide.velocity != Vector{}) block["slide"] = slide_json(solid.slide, dimensions);
  if (solid.center) block["center"] = components(*solid.center, dimensions);
  if (solid.velocity != Vector{}) block["velocity"] = components(solid.velocity, dimensions);
  if (solid.angular_velocity != Vector{})
    block["angular_velocity"] = turn(solid.angular_velocity, dimensions);
  const Variation& translation = solid.translation;
  const Variation& rotation = solid.rotation;
  put_pair(block, "oscillate",
           sine_json(translation, "translate", components(translation.amplitude, dimensions)),
           sine_json(rotation, "rotate", turn(rotation.amplitude, dimensions)));
  put_pair(block, "motion", table_json(translation, std::span(axis_words).first(3)),
           table_json(rotation, std::span(axis_words).last(3)));
  if (solid.contact_angle != Solid{}.contact_angle) block["contact_angle"] = solid.contact_angle;
  if (solid.body) put_body(block, *solid.body, dimensions);
  return block;
}

/// If not, its only material is written as water, which blocks need not name.
bool names_materials(const Scene& scene) {
  const std::string& first = scene.material.name;
  return scene.material_count() > 1 || !(first.empty() || first == "water");
}

void put_materials(Json& top, const Scene& scene) {
  for (std::size_t k = 0; k < scene.material_count(); ++k) {
    const Material& material = scene.material_at(k);
    Json& table = top["materials"][names_materials(scene) ? material_label(scene, k) : "water"];
    table = {{"density", material.density}, {"kinematic_viscosity", material.kinematic_viscosity}};
    if (material.surface_tension != 0) table["surface_tension"] = material.surface_tension;
  }
}

Json of_material(Json block, const Scene& scene, std::size_t material) {
  if (names_materials(scene)) block["material"] = material_label(scene, material);
  return block;
}

Json fluid_json(const Fluid& fluid, const Scene& scene) {
  Json block = fluid.cloud ? Json{{"particles", cloud_json(*fluid.cloud, scene.dimensions)}}
                           : shape_json(fluid.shape, scene.dimensions);
  block["velocity"] = components(fluid.velocity, scene.dimensions);
  for (std::size_t axis = 0; axis < fluid.formulas.size(); ++axis) {
    if (!fluid.formulas.at(axis).empty()) block["velocity"][axis] = fluid.formulas.at(axis);
  }
  if (fluid.within) block["within"] = scene.solids.at(*fluid.within).name;
  return of_material(block, scene, fluid.material);
}

Json opening_json(const Opening& opening, int dimensions) {
  Json figure{{"center", components(opening.center, dimensions)}};
  if (opening.round) {
    figure["radius"] = opening.size[0] / 2;
  } else {
    figure["size"] = dimensions == 2 ? Json(opening.size[0]) : Json(opening.size);
  }
  return {{opening.round ? "disc" : "rectangle", figure},
          {"direction", components(opening.direction, dimensions)}};
}

Json emitter_json(const Emitter& emitter, int dimensions) {
  Json speed{{"mean", emitter.speed}};
  speed.update(sine_json(emitter.variation, "amplitude", emitter.variation.amplitude[0]));
  speed.update(table_json(emitter.variation, std::array<std::string_view, 1>{"speed"}));
  Json block = opening_json(emitter.opening, dimensions);
  block["speed"] = speed.size() > 1 ? speed : speed["mean"];
  block["start"] = emitter.start;
  put(block, "stop", emitter.stop);
  return block;
}

Json probe_json(const Probe& probe, const Scene& scene) {
  Json block{{"name", probe.name}, {"type", probe_words.at(static_cast<std::size_t>(probe.type))}};
  if (!probe.reads_load()) block["at"] = components(probe.at, scene.dimensions);
  if (probe.solid) block["solid"] = scene.solids.at(*probe.solid).name;
  return block;
}

std::vector<std::string> assignments(const Json& table);

/// TOML writes numbers, strings and arrays as JSON does, but wants DEL escaped too.
std::string value_text(const Json& value) {
  if (value.is_object()) return fmt::format("{{ {} }}", fmt::join(assignments(value), ", "));
  if (!value.is_array()) {
    const bool escapes =
        value.is_string() && value.get_ref<const std::string&>().find('\x7f') != std::string::npos;
    return value.dump(-1, ' ', escapes, Json::error_handler_t::replace);
  }
  std::vector<std::string> items(value.size());
  std::transform(value.begin(), value.end(), items.begin(), value_text);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::vector<std::string> assignments(const Json& table) {
  std::vector<std::string> lines;
  for (const auto& item : table.items()) {
    const std::string& key = item.key();
    const bool bare = std::ranges::all_of(
        key, [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); });
    lines.push_back(fmt::format("{} = {}", bare ? key : value_text(key), value_text(item.value())));
  }
  return lines;
}

}  // namespace

Json shape_json(const Shape& shape, int dimensions, const Vector& origin) {
  const auto point = [&](const Vector& at) {
    return components(Vector{at[0] - origin[0], at[1] - origin[1], at[2] - origin[2]}, dimensions);
  };
  if (const auto* box = std::get_if<Box>(&shape)) {
    return {{"box", {{"min", point(box->min)}, {"max", point(box->max)}}}};
  }
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    return {{"sphere", {{"center", point(sphere->center)}, {"radius", sphere->radius}}}};
  }
  if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    Json table = mesh_json(*mesh, dimensions);
    table["translate"] = point(table["translate"].get<Vector>());
    return {{"mesh", table}};
  }
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  return {{"cylinder", {{"from", point(from)}, {"to", point(to)}, {"radius", radius}}}};
}

Json scene_json(const Scene& scene) {
  const int dimensions = scene.dimensions;
  Json top{{"dimensions", dimensions},
           {"spacing", scene.spacing},
           {"particle_volume", scene.particle_volume},
           {"duration", scene.duration},
           {"gravity", components(scene.gravity, dimensions)}};
  const Variation& gravity = scene.gravity_variation;
  Json variation = sine_json(gravity, "amplitude", components(gravity.amplitude, dimensions));
  variation.update(table_json(gravity, std::span(axis_words).first(3)));
  if (!variation.empty()) top["gravity_variation"] = variation;
  top["solver"] = solver_json(scene.solver);
  if (scene.domain) {
    top["domain"] = shape_json(scene.domain->box, dimensions)["box"];
    top["domain"]["periodic"] = components(scene.domain->periodic, dimensions);
  }
  put_materials(top, scene);
  for (const Fluid& fluid : scene.fluids) top["fluid"].push_back(fluid_json(fluid, scene));
  for (const Solid& solid : scene.solids) top["solid"].push_back(solid_json(solid, dimensions));
  for (const Emitter& emitter : scene.emitters)
    top["emitter"].push_back(
        of_material(emitter_json(emitter, dimensions), scene, emitter.material));
  for (const Outlet& outlet : scene.outlets) {
    put(top["outlet"].emplace_back(opening_json(outlet.opening, dimensions)), "level",
        outlet.level);
  }
  for (const Zone& sink : scene.sinks) top["sink"].push_back(shape_json(sink.shape, dimensions));
  for (const Zone& zone : scene.absorbers)
    top["absorber"].push_back(shape_json(zone.shape, dimensions));
  for (const Probe& probe : scene.probes) top["probe"].push_back(probe_json(probe, scene));

  const auto& [frames, probes, checkpoints] = scene.output;
  top["output"]["frame_interval"] = frames;
  if (probes != 0) top["output"]["probe_interval"] = probes;
  if (checkpoints != 0) top["output"]["checkpoint_interval"] = checkpoints;
  return top;
}

std::string scene_text(const Scene& scene) {
  const Json top = scene_json(scene);
  std::string text;
  for (const auto& item : top.items()) {
    const Json& value = item.value();
    if (value.is_object()) {
      text += fmt::format("\n[{}]\n{}\n", item.key(), fmt::join(assignments(value), "\n"));
    } else if (value.is_array() && value.front().is_object()) {
      for (const Json& block : value) {
        text += fmt::format("\n[[{}]]\n{}\n", item.key(), fmt::join(assignments(block), "\n"));
      }
    } else {
      text += fmt::format("{} = {}\n", item.key(), value_text(value));
    }
  }
  return text;
}

}  // namespace riada
