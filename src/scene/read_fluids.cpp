// Where fluid starts, comes in and goes out.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geometry/region.hpp"
#include "geometry/surface.hpp"
#include "io/input_file.hpp"
#include "io/particle_file.hpp"
#include "scene/formula.hpp"
#include "scene/limits.hpp"
#include "scene/reading.hpp"

namespace riada {
namespace {

/// Drops a z that is only rounding.
void flatten(std::vector<Vector>& vectors) {
  for (auto& [x, y, z] : vectors) {
    if (std::abs(z) < 1e-7 * (1 + std::hypot(x, y))) z = 0;
  }
}

void read_particles(const Entry& entry, const Scene& scene, const Files& files, Fluid& fluid) {
  const int dimensions = scene.dimensions;
  const Entry table =
      entry.with_keys({"file", "positions", "velocities", "scale", "rotate", "translate"});
  const Placement placement = read_placement(table, dimensions);
  if (!files.opens_clouds) return;

  Cloud cloud;
  if (is_from_file(table, {"positions", "velocities"})) {
    cloud = read_particle_file(files.find(table["file"]), dimensions);
  } else {
    cloud.positions = table["positions"].vectors(dimensions, limits::coordinate);
    if (table["velocities"])
      cloud.velocities = table["velocities"].vectors(dimensions, limits::velocity);
  }
  cloud.placement = placement;
  place(cloud.positions, placement);
  place(cloud.velocities, {placement.scale, placement.rotate});
  if (dimensions == 2) {
    flatten(cloud.positions);
    flatten(cloud.velocities);
  }
  fluid.shape = check_cloud(cloud, scene, fmt::format("{}: {}", table.source(), table.path()));
  fluid.cloud = std::make_shared<Cloud>(std::move(cloud));
}

void read_velocity(const Entry& entry, int dimensions, Fluid& fluid) {
  const std::vector<Entry> components = entry.components(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) {
    const Entry& component = components[axis];
    if (component.is_text()) {
      fluid.formulas.at(axis) = component.name();
      const Formula checked(component.name(), component.source() + ": " + component.path());
    } else {
      fluid.velocity.at(axis) = component.number(limits::velocity);
    }
  }
}

Opening read_opening(const Entry& block, int dimensions) {
  require_one_shape(block, {"rectangle", "disc"});
  const Entry disc = block["disc"].with_keys({"center", "radius"});
  const Entry rectangle = block["rectangle"].with_keys({"center", "size"});
  Opening opening{
      .center = (disc ? disc : rectangle)["center"].vector(dimensions, limits::coordinate),
      .direction = block["direction"].direction(dimensions),
      .round = bool(disc)};
  const Entry size = rectangle["size"];
  if (disc) {
    opening.size.fill(2 * disc["radius"].number(limits::length));
  } else if (dimensions == 2) {
    opening.size[0] = size.number(limits::length);
  } else {
    const std::vector<Entry> sides = size.items();
    if (sides.size() != 2) size.reject("[width, height]");
    opening.size = {sides[0].number(limits::length), sides[1].number(limits::length)};
  }
  return opening;
}

}  // namespace

Box check_cloud(const Cloud& cloud, const Scene& scene, const std::string& source) {
  const auto check = [&](const std::vector<Vector>& vectors, const char* what, const Range& range) {
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      const bool in_range =
          std::ranges::all_of(vectors[i], [&](double x) { return range.holds(x); });
      if (in_range && (scene.dimensions == 3 || vectors[i][2] == 0)) continue;
      refuse(source,
             fmt::format("particle {} has the {} [{:g}]; {}", i, what, fmt::join(vectors[i], ", "),
                         in_range ? "bring its z to 0, since dimensions = 2"
                                  : "make each component " + range.text()));
    }
  };
  const std::size_t count = cloud.positions.size();
  if (count == 0 || (!cloud.velocities.empty() && cloud.velocities.size() != count)) {
    refuse(source, fmt::format("there are {} positions and {} velocities; give some positions, and "
                               "a velocity for each or for none",
                               count, cloud.velocities.size()));
  }
  check(cloud.positions, "position", limits::coordinate);
  check(cloud.velocities, "velocity", limits::velocity);

  Box box{cloud.positions.front(), cloud.positions.front()};
  for (const Vector& position : cloud.positions) box = enclose(box, {position, position});
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    box.min[axis] -= scene.spacing / 2;
    box.max[axis] += scene.spacing / 2;
  }
  return box;
}

std::vector<Fluid> read_fluids(const Entry& list, const Scene& scene, const Files& files) {
  std::vector<Fluid> fluids;
  for (const Entry& entry : list.blocks()) {
    const Entry block = entry.with_keys(
        {"box", "sphere", "cylinder", "mesh", "particles", "material", "velocity", "within"});
    require_one_shape(block, {"box", "sphere", "cylinder", "mesh", "particles"});
    Fluid& fluid = fluids.emplace_back(Fluid{
        .within = find_solid(block["within"], scene.solids),
        .source = block.source(),
    });
    if (block["velocity"]) read_velocity(block["velocity"], scene.dimensions, fluid);
    if (block["within"] && !(fluid.within && scene.solids[*fluid.within].container)) {
      block["within"].reject("the name of a [[solid]] that has container = true");
    }
    if (block["particles"]) {
      read_particles(block["particles"], scene, files, fluid);
    } else {
      fluid.shape = read_shape(block, scene.dimensions, files);
    }
  }
  return fluids;
}

std::vector<Emitter> read_emitters(const Entry& list, int dimensions, const Files& files) {
  std::vector<Emitter> emitters;
  for (const Entry& entry : list.blocks()) {
    const Entry block =
        entry.with_keys({"rectangle", "disc", "direction", "speed", "start", "stop", "material"});
    Emitter& emitter = emitters.emplace_back();
    emitter.opening = read_opening(block, dimensions);
    emitter.start = block["start"].optional_number(limits::interval_or_zero).value_or(0);
    emitter.stop = block["stop"].optional_number(limits::interval_or_zero);
    emitter.source = block.source();
    if (emitter.stop && emitter.stop <= emitter.start) {
      block["stop"].fail_beside(
          block["start"],
          fmt::format("is not after the start, at {} s; make it later", emitter.start));
    }
    read_speed(block["speed"], files, emitter);
  }
  return emitters;
}

std::vector<Outlet> read_outlets(const Entry& list, int dimensions) {
  std::vector<Outlet> outlets;
  for (const Entry& entry : list.blocks()) {
    const Entry block = entry.with_keys({"rectangle", "disc", "direction", "level"});
    outlets.push_back({read_opening(block, dimensions),
                       block["level"].optional_number(limits::coordinate), block.source()});
  }
  return outlets;
}

std::vector<Zone> read_zones(const Entry& list, int dimensions) {
  const Words shapes{"box", "sphere", "cylinder"};
  std::vector<Zone> zones;
  for (const Entry& block : list.blocks()) {
    if (block["mesh"])
      block["mesh"].fail("is not for a sink or an absorber; give a box, a sphere or a cylinder");
    require_one_shape(block.with_keys(shapes), shapes);
    zones.push_back({read_shape(block, dimensions, {}), block.source()});
  }
  return zones;
}

}  // namespace riada
