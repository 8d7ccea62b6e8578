#include "io/scene_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "io/whole_file.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json components(const std::array<Value, 3>& vector, int dimensions) {
  return std::vector(vector.begin(), vector.begin() + dimensions);
}

Json solver_json(const SolverSettings& solver) {
  Json table{{"method", method_words.at(static_cast<std::size_t>(solver.method))},
             {"neighbors", name_of(solver.neighbors)}};
  if (solver.support) table["support"] = *solver.support;
  if (solver.time_step) table["time_step"] = *solver.time_step;
  if (solver.stiffness) table["stiffness"] = *solver.stiffness;
  if (solver.sound_speed) table["sound_speed"] = *solver.sound_speed;
  return table;
}

std::vector<std::string> assignments(const Json& table);

/// TOML writes numbers, strings and arrays as JSON does.
std::string value_text(const Json& value) {
  if (!value.is_object()) return value.dump();
  return fmt::format("{{ {} }}", fmt::join(assignments(value), ", "));
}

std::vector<std::string> assignments(const Json& table) {
  std::vector<std::string> lines;
  for (const auto& item : table.items()) {
    lines.push_back(fmt::format("{} = {}", item.key(), value_text(item.value())));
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
  const auto& [from, to, radius] = std::get<Cylinder>(shape);
  return {{"cylinder", {{"from", point(from)}, {"to", point(to)}, {"radius", radius}}}};
}

Json scene_json(const Scene& scene) {
  const int dimensions = scene.dimensions;
  Json top{{"dimensions", dimensions},
           {"spacing", scene.spacing},
           {"particle_volume", scene.particle_volume},
           {"duration", scene.duration},
           {"gravity", components(scene.gravity, dimensions)},
           {"solver", solver_json(scene.solver)}};
  if (scene.domain) {
    top["domain"] = shape_json(scene.domain->box, dimensions)["box"];
    top["domain"]["periodic"] = components(scene.domain->periodic, dimensions);
  }
  top["materials"]["water"] = {{"density", scene.material.density},
                               {"kinematic_viscosity", scene.material.kinematic_viscosity}};
  for (const Fluid& fluid : scene.fluids) {
    Json& block = top["fluid"].emplace_back(shape_json(fluid.shape, dimensions));
    block["velocity"] = components(fluid.velocity, dimensions);
    if (fluid.within) block["within"] = scene.solids[*fluid.within].name;
  }
  for (const Solid& solid : scene.solids) {
    Json& block = top["solid"].emplace_back(shape_json(solid.shape, dimensions));
    if (!solid.name.empty()) block["name"] = solid.name;
    block["container"] = solid.container;
    block["wall"] = wall_words.at(static_cast<std::size_t>(solid.wall));
  }
  for (const Probe& probe : scene.probes) {
    top["probe"].push_back({{"name", probe.name},
                            {"type", probe_words.at(static_cast<std::size_t>(probe.type))},
                            {"at", components(probe.at, dimensions)}});
  }
  top["output"] = {{"frame_interval", scene.output.frame_interval},
                   {"probe_interval", scene.output.probe_interval}};
  return top;
}

void write_scene(const std::filesystem::path& path, const Scene& scene) {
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
  write_whole(path, text);
}

}  // namespace riada
