#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "riada/error.hpp"
#include "riada/mesh.hpp"
#include "scene/limits.hpp"
#include "scene/reading.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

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

Triangles read_triangles(const Entry& table) {
  Triangles triangles{.vertices = table["vertices"].vectors(3, limits::coordinate)};
  const Range numbers{0, static_cast<double>(triangles.vertices.size() - 1),
                      "(vertices count from 0)"};
  for (const Entry& triangle : table["triangles"].items()) {
    const std::vector<Entry> corners = triangle.items();
    if (corners.size() != 3) triangle.reject("the numbers of three vertices");
    std::ranges::transform(corners, triangles.corners.emplace_back().begin(),
                           [&](const Entry& corner) {
                             const auto vertex = static_cast<std::uint32_t>(corner.number(numbers));
                             if (!corner.equals(vertex)) corner.reject("a whole number");
                             return vertex;
                           });
  }
  if (triangles.corners.empty()) table["triangles"].reject("a list such as [[0, 1, 2], [0, 2, 3]]");
  return triangles;
}

Mesh read_mesh(const Entry& entry, int dimensions, const Files& files) {
  const Entry table =
      entry.with_keys({"file", "vertices", "triangles", "scale", "rotate", "translate"});
  const Placement placement = read_placement(table, dimensions);
  if (is_from_file(table, {"vertices", "triangles"})) {
    if (!files.opens_meshes) return Mesh{};
    return load_mesh(files.find(table["file"]), placement, dimensions);
  }
  const auto given = std::make_shared<const Triangles>(read_triangles(table));
  try {
    Mesh mesh = make_mesh(*given, placement, dimensions);
    mesh.given = given;
    return mesh;
  } catch (const InputError& error) {
    table.fail(fmt::format("is unusable: {}", error.what()));
  }
}

}  // namespace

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
                                 box.max.at(axis), box.min.at(axis), axis_words.at(axis)));
  }
  return box;
}

Placement read_placement(const Entry& table, int dimensions) {
  // A file is three-dimensional in a 2D scene too, so it may have to be turned and moved in 3D.
  const auto width = [dimensions](const Entry& entry) {
    return entry.items().size() == 3 ? 3 : dimensions;
  };
  const Entry scale = table["scale"];
  Placement placement{
      .rotate = table["rotate"].optional_turn(width(table["rotate"]), limits::angle),
      .translate =
          table["translate"].optional_vector(width(table["translate"]), limits::coordinate)};
  if (scale.is_list()) {
    std::copy_n(scale.vector(width(scale), limits::scale).begin(), width(scale),
                placement.scale.begin());
  } else if (scale) {
    placement.scale.fill(scale.number(limits::scale));
  }
  if (std::ranges::count(placement.scale, 0) > 0) {
    scale.fail("is zero; write what turns the file's unit into metres, such as 0.001");
  }
  return placement;
}

bool is_from_file(const Entry& table, const Words& otherwise) {
  const auto given = std::ranges::find_if(otherwise, [&](auto key) { return bool(table[key]); });
  if (given == otherwise.end()) return true;
  if (table["file"])
    table[*given].fail_beside(table["file"], "stands beside a file; remove one of the two");
  return false;
}

void require_one_shape(const Entry& block, const Words& kinds) {
  std::vector<Entry> shapes;
  for (const std::string_view kind : kinds) {
    if (block[kind]) shapes.push_back(block[kind]);
  }
  if (shapes.empty())
    block.fail(fmt::format("has no shape; add one of {}", fmt::join(kinds, ", ")));
  if (shapes.size() > 1) {
    shapes[1].fail_beside(shapes[0], "is a second shape; give each shape its own block");
  }
}

Shape read_shape(const Entry& block, int dimensions, const Files& files) {
  if (block["mesh"]) return read_mesh(block["mesh"], dimensions, files);
  if (block["sphere"]) return read_sphere(block["sphere"], dimensions);
  if (block["cylinder"]) return read_cylinder(block["cylinder"], dimensions);
  return read_corners(block["box"].with_keys({"min", "max"}), dimensions);
}

}  // namespace riada
