// The fluid that is there at the start: FluidBlocks and FluidModels.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "geometry/region.hpp"
#include "geometry/surface.hpp"
#include "import/splishsplash.hpp"
#include "io/input_file.hpp"
#include "io/particle_file.hpp"

namespace riada::importing {
namespace {

/// The velocity, and the spin about `center` as formulas.
void put_velocity(const Node& entry, const Point& center, const Setting& setting, Draft& draft) {
  const Point velocity = setting.upright(entry["initialVelocity"].vector());
  const Point spin = setting.upright(entry["initialAngularVelocity"].vector());
  if (length(velocity) == 0 && length(spin) == 0) return;
  const Point at_origin = velocity - cross(spin, center);
  std::vector<std::string> components;
  for (int axis = 0; axis < setting.dimensions; ++axis) {
    std::string terms;
    for (int other = 0; other < setting.dimensions; ++other) {
      const double rate = cross(spin, along_axis(other))[axis];
      if (rate == 0) continue;
      terms +=
          fmt::format(" {} {} * {}", rate < 0 ? '-' : '+', number_text(abs(rate)), "xyz"[other]);
    }
    const std::string sum = number_text(at_origin[axis]) + terms;
    components.push_back(terms.empty() ? sum : string_text(sum));
  }
  draft.put("velocity", fmt::format("[{}]", fmt::join(components, ", ")));
}

void finish_fluid(const Node& entry, const Point& center, const Setting& setting, Draft& draft) {
  draft.put("material", string_text(material_of(entry)));
  put_velocity(entry, center, setting, draft);
}

/// How many particles SPlisHSPlasH puts along each of its axes. It counts in single precision,
/// which decides where a side is a whole number of spacings and a half.
Point counts_of(const Node& block, const Point& pitch, const Point& margin) {
  const Point scale = block["scale"].vector({{1, 1, 1}});
  const Point shift = block["translation"].vector();
  const Point start = block["start"].vector();
  const Point end = block["end"].vector();
  return Point::of([&](int axis) -> double {
    const auto of = [axis](const Point& point) { return static_cast<float>(point[axis]); };
    const float side = (of(scale) * of(end) + of(shift)) - (of(scale) * of(start) + of(shift));
    return std::round((side - of(margin)) / of(pitch)) - 1;
  });
}

/// The box whose cells have the block's particles at their centres. None if it has none.
std::optional<Box> box_of(const Node& block, const Setting& setting, Draft& draft) {
  const double d = setting.spacing;
  const std::size_t packing = block["denseMode"].choice(0, 3);
  const Point pitch{{packing == 2 ? d * std::sqrt(6) / 3 : d,  //
                     packing > 0 ? d * std::sqrt(3) / 2 : d, d}};
  Point counts = counts_of(block, pitch, packing > 0 ? Point{{pitch[0], 0, d}} : Point{});
  if (std::min({counts[0], counts[1], counts[2]}) <= 1) {
    draft.note(block.path() + " is left out, since SPlisHSPlasH finds it too thin to fill.");
    return std::nullopt;
  }
  const Point scale = block["scale"].vector({{1, 1, 1}});
  const Point start = block["start"].vector();
  Point low = block["translation"].vector() +
              Point::of([&](int axis) { return scale[axis] * start[axis] + d / 2; });
  if (packing > 0) {
    const double columns = std::round(counts[0] * pitch[0] / d);
    counts = {{columns, std::round(counts[0] * counts[1] / columns), counts[2]}};
    low += Point{{d / 4, 0, d / 4}};
    draft.note(fmt::format(
        "{} is packed densely, and becomes a plain lattice that is taller and holds {}as much.",
        block.path(), packing == 2 ? "about " : ""));
  }
  Box box = enclose(box_at(setting.upright(low)), box_at(setting.upright(low + d * counts)));
  if (setting.dimensions == 2) box.min[2] = box.max[2] = 0;
  return box;
}

/// Returns its centre.
Point put_particles(const Node& model, const Setting& setting, Draft& draft) {
  Placement placement = placement_of(model, setting);
  placement.scale.fill(placement.scale[0]);
  const std::filesystem::path file = model["particleFile"].file();
  Cloud cloud = read_particle_file(file, 3);
  if (std::ranges::any_of(cloud.velocities, [](const Vector& v) { return v != Vector{}; }))
    draft.note(model.path() + " keeps the velocities in its file, which SPlisHSPlasH discards.");
  draft.put_file("particles", file, placement);
  place(cloud.positions, placement);
  Point sum{};
  for (const Vector& position : cloud.positions) sum += point_of(position);
  return (1.0 / static_cast<double>(cloud.positions.size())) * sum;
}

/// Likewise.
Point put_mesh(const Node& model, const Setting& setting, Draft& draft) {
  if (model["invert"].flag())
    model["invert"].fail("fills the outside of a mesh, which Riada cannot; use a fluid block");
  const Shape shape =
      shape_of(model["particleFile"], placement_of(model, setting), setting.dimensions);
  draft.note(fmt::format("{} is filled on Riada's lattice{}, so its count of particles differs.",
                         model.path(),
                         model["denseMode"].choice(0, 3) > 0 ? ", less densely" : ""));
  draft.put_shape(shape, setting.dimensions);
  return middle_of(bounds_of(shape, setting.dimensions));
}

}  // namespace

std::vector<Point> import_fluids(const Node& top, const Setting& setting, Draft& draft) {
  std::vector<Point> centers;
  for (const Node& block : top["FluidBlocks"].items()) {
    const std::optional<Box> box = box_of(block, setting, draft);
    if (!box) continue;
    draft.open("[[fluid]]", block.path());
    draft.put_shape(*box, setting.dimensions);
    finish_fluid(block, centers.emplace_back(middle_of(*box)), setting, draft);
  }
  for (const Node& model : top["FluidModels"].items()) {
    const std::string format = lower_case(model["particleFile"].file().extension().string());
    const auto put = format == ".obj" || format == ".ply" ? put_mesh : put_particles;
    draft.open("[[fluid]]", model.path());
    finish_fluid(model, centers.emplace_back(put(model, setting, draft)), setting, draft);
  }
  return centers;
}

}  // namespace riada::importing
