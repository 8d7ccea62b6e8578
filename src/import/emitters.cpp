// Emitters, the limit on what they give, and the box beyond which their particles are used again.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/opening.hpp"
#include "geometry/surface.hpp"
#include "import/splishsplash.hpp"
#include "io/input_file.hpp"
#include "scene/limits.hpp"

namespace riada::importing {
namespace {

constexpr double never = 1e9;      // s
constexpr double widest = 1e4;     // In particles.
constexpr double sink_depth = 10;  // In spacings.

struct Nozzle {
  Node entry;
  Opening opening;
  double speed = 0;
  double rate = 0;  ///< Particles a second.
  double start = 0;
  double stop = 0;
};

/// The points of a square lattice, `across` to a side, that lie in the circle within it.
double count_in_disc(double across) {
  double count = 0;
  for (int row = 0; row < across; ++row) {
    const double y = row - (across - 1) / 2;
    const double half_chord = std::sqrt(across * across / 4 - y * y);
    count += across - 2 * std::ceil((across - 1) / 2 - half_chord);
  }
  return count;
}

/// Where the emitter's own x, y and z point in the scene.
std::array<Point, 3> axes_of(const Node& entry, const Setting& setting) {
  Placement turn{.rotate = placement_of(entry, setting, along_axis(2)).rotate};
  if (setting.dimensions == 2)
    turn.rotate = {0, 0, entry["rotationAngle"].number(0) * 180 / std::numbers::pi};
  std::array<Vector, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  place(axes, turn);
  // Or the rounding of a right angle would decide which side of a rectangle is level.
  for (double& part : axes[0]) part = abs(part) < 1e-5 ? 0 : part;
  return {point_of(axes[0]), point_of(axes[1]), point_of(axes[2])};
}

/// SPlisHSPlasH emits a layer for each spacing of travel, which is looser than fluid at rest. So
/// the opening that gives the same mass at the same speed is smaller than its layer.
Nozzle read_nozzle(const Node& entry, const Setting& setting, Draft& draft) {
  const double d = setting.spacing;
  const bool disc = entry["type"].choice(0, 2) == 1;
  const double width = std::floor(entry["width"].number(5, 1, widest));
  const double height = disc ? width : std::floor(entry["height"].number(5, 1, widest));
  const auto [flow, high, wide] = axes_of(entry, setting);
  Opening opening{vector_of(setting.upright(entry["translation"].vector())), vector_of(flow)};
  double layer = width * height;
  if (setting.dimensions == 2) {
    layer = height;
    opening.center[2] = 0;
    opening.size[0] = particle_volume * height * d;
  } else if (disc) {
    layer = count_in_disc(width);
    opening.round = true;
    opening.size.fill(2 * d * std::sqrt(particle_volume * layer / std::numbers::pi));
  } else {
    const double side = d * std::sqrt(particle_volume);
    opening.size = {side * width, side * height};
    const double along = abs(dot(spans_of(opening)[0], wide));
    const double across = abs(dot(spans_of(opening)[0], high));
    if (across > along) std::swap(opening.size[0], opening.size[1]);
    if (std::min(along, across) > 0.01)
      draft.note(entry.path() + " is turned about its flow until a side is level.");
  }
  const double speed = entry["velocity"].number(1, 0, limits::flow_speed.max);
  const auto time = [&](const char* key, double otherwise) {
    return std::clamp(entry[key].number(otherwise, -HUGE_VAL, HUGE_VAL), 0.0, never);
  };
  return {entry,
          opening,
          speed,
          layer * speed / d,
          time("emitStartTime", 0),
          time("emitEndTime", never)};
}

/// When the nozzles have given `most` particles between them.
double time_to_give(const std::vector<Nozzle>& nozzles, double most) {
  double early = 0;
  double late = never;
  for (int halving = 0; halving < 80; ++halving) {
    const double time = (early + late) / 2;
    double given = 0;
    for (const Nozzle& one : nozzles)
      given += one.rate * std::max(std::min(time, one.stop) - one.start, 0.0);
    (given < most ? early : late) = time;
  }
  return late;
}

void put_emitter(const Nozzle& nozzle, const Setting& setting, Draft& draft) {
  const auto& [center, direction, size, round] = nozzle.opening;
  const std::string at = vector_text(point_of(center), setting.dimensions);
  draft.open("[[emitter]]", nozzle.entry.path());
  if (round) {
    draft.put("disc", fmt::format("{{ center = {}, radius = {:.4g} }}", at, size[0] / 2));
  } else if (setting.dimensions == 2) {
    draft.put("rectangle", fmt::format("{{ center = {}, size = {:.4g} }}", at, size[0]));
  } else {
    draft.put("rectangle",
              fmt::format("{{ center = {}, size = [{:.4g}, {:.4g}] }}", at, size[0], size[1]));
  }
  draft.put("direction", vector_text(point_of(direction), setting.dimensions));
  draft.put("speed", nozzle.speed);
  if (nozzle.start > 0) draft.put("start", nozzle.start);
  if (nozzle.stop < never) draft.put("stop", nozzle.stop);
  draft.put("material", string_text(material_of(nozzle.entry)));
}

/// A sink against each face of the box.
void put_sinks(const Node& material, const Box& box, const Setting& setting, Draft& draft) {
  const double depth = sink_depth * setting.spacing;
  const Point margin{{depth, depth, depth}};
  const Box outer{vector_of(point_of(box.min) - margin), vector_of(point_of(box.max) + margin)};
  for (int axis = 0; axis < setting.dimensions; ++axis) {
    Box below = outer;
    Box above = outer;
    below.max[axis] = box.min[axis];
    above.min[axis] = box.max[axis];
    for (const Box& slab : {below, above}) {
      draft.open("[[sink]]", material["emitterReuseParticles"].path());
      draft.put_shape(slab, setting.dimensions);
    }
  }
}

/// Ends the nozzles of a material when its particles run out, unless it uses them again.
void limit(const std::string& name, const Node& material, std::vector<Nozzle>& nozzles,
           const Setting& setting, Draft& draft) {
  const double most = material["maxEmitterParticles"].number(10000, 0, HUGE_VAL);
  const Box box = enclose(box_at(setting.upright(material["emitterBoxMin"].vector({{-1, -1, -1}}))),
                          box_at(setting.upright(material["emitterBoxMax"].vector({{1, 1, 1}}))));
  if (material["emitterReuseParticles"].flag()) {
    put_sinks(material, box, setting, draft);
    draft.note(fmt::format(
        "In {}, reusing particles becomes sinks around its box, which take every fluid. Its "
        "emitters have no limit.",
        quote(name)));
    return;
  }
  const double end = time_to_give(nozzles, most);
  if (std::ranges::none_of(nozzles, [&](const Nozzle& one) { return one.stop > end; })) return;
  for (Nozzle& nozzle : nozzles) nozzle.stop = std::min(nozzle.stop, most > 0 ? end : 0);
  draft.note(fmt::format("In {}, the limit of {:.0f} emitted particles becomes a stop at {:.3g} s.",
                         quote(name), most, end));
}

}  // namespace

std::vector<Point> import_emitters(const Node& top, const Setting& setting, Draft& draft) {
  std::map<std::string, std::vector<Nozzle>> by_material;
  for (const Node& entry : top["Emitters"].items())
    by_material[material_of(entry)].push_back(read_nozzle(entry, setting, draft));
  if (!by_material.empty()) {
    draft.note(
        "Emitters have no housing, and a fifth less area, which gives the same mass at the same "
        "speed.");
  }
  const std::map<std::string, Node> materials = used_materials(top);
  std::vector<Point> centers;
  for (auto& [name, nozzles] : by_material) {
    limit(name, materials.at(name), nozzles, setting, draft);
    for (const Nozzle& nozzle : nozzles) {
      if (nozzle.stop > nozzle.start && nozzle.speed > 0) {
        put_emitter(nozzle, setting, draft);
        centers.push_back(point_of(nozzle.opening.center));
      } else {
        draft.note(nozzle.entry.path() + " is left out, since it would never emit.");
      }
    }
  }
  return centers;
}

}  // namespace riada::importing
