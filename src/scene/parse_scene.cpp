// The keys of a scene, their defaults and the rules between them. docs/scene.md is the reference.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "riada/scene.hpp"
#include "scene/document.hpp"
#include "scene/entry.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

// Wide enough for any liquid, narrow enough that masses and kernel gradients fit in float32.
namespace limits {
constexpr Range spacing{1e-7, 1e4, "m"};
constexpr Range particle_volume{0.1, 10, ""};
constexpr Range coordinate{-1e7, 1e7, "m"};
constexpr Range length{1e-9, 1e7, "m"};
constexpr Range duration{1e-9, 1e9, "s"};
constexpr Range interval{1e-15, 1e9, "s"};
constexpr Range interval_or_zero{0, 1e9, "s"};
constexpr Range velocity{-1e5, 1e5, "m/s"};
constexpr Range gravity{-1e6, 1e6, "m/s²"};
constexpr Range density{1e-3, 1e6, "kg/m³"};
constexpr Range viscosity{0, 1e6, "m²/s"};
constexpr Range support{1.8, 4, "spacings"};
constexpr Range stiffness{1e-6, 1e12, "m²/s²"};
constexpr Range sound_speed{1e-3, 1e6, "m/s"};
constexpr int frames = 1'000'000;
constexpr int probe_rows = 10'000'000;
}  // namespace limits

constexpr std::string_view axis_names = "xyz";

using Materials = std::map<std::string, Material>;
using Owners = std::map<std::string, Entry>;  ///< The entry that took each name.

void claim(Owners& owners, const std::string& name, const Entry& entry) {
  const auto [place, is_new] = owners.emplace(name, entry);
  if (is_new) return;
  const Entry& owner = place->second;
  entry.fail_beside(
      owner, fmt::format("clashes with {}: both need \"{}\"; rename one", owner.path(), name));
}

int read_dimensions(const Entry& entry) {
  if (entry.equals(2)) return 2;
  if (entry && !entry.equals(3)) entry.reject("2 or 3");
  return 3;
}

Vector read_gravity(const Entry& entry, int dimensions) {
  if (entry) return entry.vector(dimensions, limits::gravity);
  Vector gravity{};
  gravity.at(dimensions - 1) = Scene{}.gravity.back();
  return gravity;
}

SolverSettings read_solver(const Entry& entry) {
  const Entry table =
      entry.with_keys({"method", "support", "time_step", "stiffness", "sound_speed", "neighbors"});
  SolverSettings solver{
      .method = table["method"].choice<Method>(method_words),
      .support = table["support"].optional_number(limits::support),
      .time_step = table["time_step"].optional_number(limits::interval),
      .stiffness = table["stiffness"].optional_number(limits::stiffness),
      .sound_speed = table["sound_speed"].optional_number(limits::sound_speed),
      .neighbors = table["neighbors"].choice<IndexKind>(index_words),
      .time_step_source = table["time_step"].source(),
  };
  if (solver.stiffness && solver.method != Method::classic) {
    table["stiffness"].fail_beside(table["method"],
                                   "is for method \"classic\" only; give sound_speed instead");
  }
  if (solver.sound_speed && solver.method != Method::wcsph) {
    table["sound_speed"].fail_beside(table["method"],
                                     "is for method \"wcsph\" only; give stiffness instead");
  }
  return solver;
}

Box read_corners(const Entry& table, int dimensions) {
  const Box box{table["min"].vector(dimensions, limits::coordinate),
                table["max"].vector(dimensions, limits::coordinate)};
  for (int axis = 0; axis < dimensions; ++axis) {
    if (box.min.at(axis) < box.max.at(axis)) continue;
    table["max"]
        .components(dimensions)
        .at(axis)
        .fail_beside(table["min"].components(dimensions).at(axis),
                     fmt::format("is {} and min is {}; make max greater than min along {}",
                                 box.max.at(axis), box.min.at(axis), axis_names.at(axis)));
  }
  return box;
}

Sphere read_sphere(const Entry& entry, int dimensions) {
  const Entry table = entry.with_keys({"center", "radius"});
  return {table["center"].vector(dimensions, limits::coordinate),
          table["radius"].number(limits::length)};
}

Cylinder read_cylinder(const Entry& entry, int dimensions) {
  const Entry table = entry.with_keys({"from", "to", "radius"});
  const Vector from = table["from"].vector(dimensions, limits::coordinate);
  const Vector to = table["to"].vector(dimensions, limits::coordinate);
  if (std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]) < limits::length.min) {
    table["to"].fail_beside(table["from"], "is the same point as from; give the cylinder a length");
  }
  return {from, to, table["radius"].number(limits::length)};
}

Shape read_shape(const Entry& block, int dimensions) {
  std::vector<Entry> shapes{block["box"], block["sphere"], block["cylinder"]};
  std::erase_if(shapes, [](const Entry& shape) { return !shape; });
  if (shapes.empty()) block.fail("has no shape; add a box, a sphere or a cylinder");
  if (shapes.size() > 1) {
    shapes[1].fail_beside(shapes[0], "is a second shape; give each shape its own block");
  }
  if (block["sphere"]) return read_sphere(block["sphere"], dimensions);
  if (block["cylinder"]) return read_cylinder(block["cylinder"], dimensions);
  return read_corners(block["box"].with_keys({"min", "max"}), dimensions);
}

std::optional<Domain> read_domain(const Entry& entry, int dimensions) {
  const Entry table = entry.with_keys({"min", "max", "periodic"});
  if (!table) return std::nullopt;
  Domain domain{.box = read_corners(table, dimensions), .source = table.source()};
  if (table["periodic"]) {
    std::ranges::transform(table["periodic"].components(dimensions), domain.periodic.begin(),
                           &Entry::flag);
  }
  return domain;
}

Materials read_materials(const Entry& entry) {
  const Material water;
  Materials materials{{"water", water}};
  for (const std::string& name : entry.keys()) {
    const Entry table = entry[name].with_keys({"density", "kinematic_viscosity"});
    materials[name] = {
        table["density"].optional_number(limits::density).value_or(water.density),
        table["kinematic_viscosity"]
            .optional_number(limits::viscosity)
            .value_or(water.kinematic_viscosity),
    };
  }
  return materials;
}

Material find_material(const Entry& entry, const Materials& materials) {
  const auto found = materials.find(entry ? entry.name() : "water");
  if (found != materials.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [name, material] : materials) names.emplace_back(name);
  entry.reject(fmt::format("\"{}\", or define it under [materials.{}]",
                           fmt::join(names, "\" or \""), entry.name()));
}

/// The material that all the fluid blocks share.
Material read_material(const std::vector<Entry>& blocks, const Materials& materials) {
  const Entry first = blocks.front()["material"];
  const Material shared = find_material(first, materials);
  for (const Entry& block : blocks) {
    const Material own = find_material(block["material"], materials);
    if (own.density != shared.density || own.kinematic_viscosity != shared.kinematic_viscosity) {
      block["material"].fail_beside(
          first, "differs from that of fluid.0; give every block the same material");
    }
  }
  return shared;
}

std::vector<Solid> read_solids(const Entry& list, int dimensions) {
  std::vector<Solid> solids;
  Owners names;
  for (const Entry& entry : list.blocks()) {
    const Entry block = entry.with_keys({"name", "box", "sphere", "cylinder", "container", "wall"});
    const Entry name = block["name"];
    solids.push_back({
        .name = name ? name.name() : "",
        .shape = read_shape(block, dimensions),
        .container = block["container"] && block["container"].flag(),
        .wall = block["wall"].choice<Wall>(wall_words),
        .source = block.source(),
    });
    if (name) claim(names, name.name(), name);
  }
  return solids;
}

std::optional<std::size_t> find_container(const Entry& entry, const std::vector<Solid>& solids) {
  if (!entry) return std::nullopt;
  const auto found = std::ranges::find(solids, entry.name(), &Solid::name);
  if (found == solids.end() || !found->container) {
    entry.reject("the name of a [[solid]] that has container = true");
  }
  return found - solids.begin();
}

std::vector<Fluid> read_fluids(const Entry& list, int dimensions,
                               const std::vector<Solid>& solids) {
  std::vector<Fluid> fluids;
  for (const Entry& entry : list.blocks()) {
    const Entry block =
        entry.with_keys({"box", "sphere", "cylinder", "material", "velocity", "within"});
    const Entry velocity = block["velocity"];
    fluids.push_back({
        .shape = read_shape(block, dimensions),
        .velocity = velocity ? velocity.vector(dimensions, limits::velocity) : Vector{},
        .within = find_container(block["within"], solids),
        .source = block.source(),
    });
  }
  if (fluids.empty()) list.reject("a [[fluid]] block with a box, a sphere or a cylinder");
  return fluids;
}

std::vector<Probe> read_probes(const Entry& list, int dimensions) {
  std::vector<Probe> probes;
  Owners names;  // Of the probes and of their columns in probes.csv.
  for (const Entry& entry : list.blocks()) {
    const Entry block = entry.with_keys({"name", "type", "at"});
    const Entry name = block["name"];
    const Probe probe{
        .name = name.name(),
        .type = block["type"].choice<ProbeType>(probe_words),
        .at = block["at"].vector(dimensions, limits::coordinate),
        .source = block.source(),
    };
    if (probe.name == "time") name.reject("another name, since probes.csv has a time column");
    claim(names, probe.name, name);
    if (probe.type == ProbeType::velocity) {
      for (const char axis : axis_names.substr(0, dimensions)) {
        claim(names, fmt::format("{}_{}", probe.name, axis), name);
      }
    }
    probes.push_back(probe);
  }
  return probes;
}

OutputSettings read_output(const Entry& entry, const Entry& duration) {
  const Entry table = entry.with_keys({"frame_interval", "probe_interval"});
  const double seconds = duration.number(limits::duration);
  const auto read_interval = [&](const Entry& key, const Range& range, int most, auto things) {
    const std::optional<double> interval = key.optional_number(range);
    if (interval > 0 && std::round(seconds / *interval) > most) {
      key.fail_beside(duration, fmt::format("gives more than {} {} in {} s; write {} or more", most,
                                            things, seconds, seconds / most));
    }
    return interval;
  };
  return {
      read_interval(table["frame_interval"], limits::interval_or_zero, limits::frames, "frames")
          .value_or(seconds / 100),
      read_interval(table["probe_interval"], limits::interval, limits::probe_rows, "rows")
          .value_or(seconds / 1000),
  };
}

}  // namespace

Scene parse_scene(std::string_view text, const std::string& name,
                  const std::vector<std::string>& settings) {
  const toml::table document = read_document(text, name, settings);
  const Entry top = Entry(document).with_keys({"dimensions", "spacing", "particle_volume",
                                               "duration", "gravity", "solver", "domain",
                                               "materials", "fluid", "solid", "probe", "output"});
  Scene scene;
  scene.dimensions = read_dimensions(top["dimensions"]);
  scene.spacing = top["spacing"].number(limits::spacing);
  scene.spacing_source = top["spacing"].source();
  scene.particle_volume =
      top["particle_volume"].optional_number(limits::particle_volume).value_or(1);
  scene.duration = top["duration"].number(limits::duration);
  scene.gravity = read_gravity(top["gravity"], scene.dimensions);
  scene.solver = read_solver(top["solver"]);
  scene.domain = read_domain(top["domain"], scene.dimensions);
  scene.solids = read_solids(top["solid"], scene.dimensions);
  scene.fluids = read_fluids(top["fluid"], scene.dimensions, scene.solids);
  scene.material = read_material(top["fluid"].blocks(), read_materials(top["materials"]));
  scene.probes = read_probes(top["probe"], scene.dimensions);
  scene.output = read_output(top["output"], top["duration"]);
  return scene;
}

}  // namespace riada
