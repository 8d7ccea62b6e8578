#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/point.hpp"
#include "scene/limits.hpp"
#include "scene/reading.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

using Matrix = std::array<Vector, 3>;

Slide read_slide(const Entry& entry, int dimensions) {
  const Entry table = entry.with_keys({"velocity", "face"});
  if (!table) return {};
  Slide slide{.velocity = table["velocity"].vector(dimensions, limits::velocity)};
  const Entry face = table["face"];
  if (face.is_list()) {
    slide.face = face.direction(dimensions);
  } else if (face) {
    slide.face = face_normal(face.choice<std::size_t>(std::span(face_words).first(2 * dimensions)));
  }
  const Point velocity = point_of(slide.velocity);
  if (std::abs(dot(velocity, point_of(slide.face))) > 1e-3 * length(velocity)) {
    table["velocity"].fail_beside(
        face,
        "passes through the face; make it run along the face, or give the solid itself a velocity");
  }
  return slide;
}

/// By Sylvester's criterion.
bool is_positive_definite(const Matrix& m) {
  return m[0][0] > 0 && m[0][0] * m[1][1] > m[0][1] * m[1][0] &&
         dot(point_of(m[0]), cross(point_of(m[1]), point_of(m[2]))) > 0;
}

Matrix read_inertia(const Entry& entry, int dimensions) {
  Matrix matrix{};
  const std::vector<Entry> rows = entry.items();
  if (dimensions == 3 && rows.size() == 3 && rows.front().is_list()) {
    std::ranges::copy(entry.vectors(3, limits::inertia), matrix.begin());
  } else {
    const Vector moments = entry.optional_turn(dimensions, limits::inertia);
    for (int i = 0; i < 3; ++i) matrix[i][i] = moments[dimensions == 3 ? i : 2];
  }
  if (!is_positive_definite(matrix)) {
    entry.fail("is not positive definite; give moments above 0 about every axis");
  }
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    if (std::abs(matrix[i][j] - matrix[j][i]) > 1e-6 * (matrix[i][i] + matrix[j][j])) {
      entry.fail("is not symmetric; make each row equal to its column");
    }
  }
  return matrix;
}

std::array<bool, 6> read_locks(const Entry& entry, int dimensions) {
  if (entry && !entry.is_list()) entry.reject(R"(a list such as ["x", "rz"])");
  std::array<bool, 6> locked{};
  for (const Entry& item : entry.items()) {
    const auto axis = item.choice<std::size_t>(axis_words);
    if (!has_axis(axis, dimensions)) item.reject(R"("x", "y" or "rz", since dimensions = 2)");
    locked.at(axis) = true;
  }
  return locked;
}

std::optional<Body> read_body(const Entry& block, bool container, int dimensions) {
  const Entry density = block["density"];
  const Entry mass = block["mass"];
  const Entry weight = density ? density : mass;
  if (!weight) {
    for (const Entry& key : {block["inertia"], block["lock"]}) {
      if (key) key.fail("is for a free body; give the solid a density or a mass, or remove it");
    }
    return std::nullopt;
  }
  if (density && mass) mass.fail_beside(density, "stands beside a density; remove one of the two");
  if (density && container) {
    density.fail_beside(
        block["container"],
        "says nothing of a container, whose walls have no thickness; give its mass instead");
  }
  for (const Entry& key : {block["oscillate"], block["motion"]}) {
    if (!key) continue;
    key.fail_beside(
        weight,
        fmt::format("prescribes a path, but {} makes the solid a free body; remove one of the two",
                    weight.path()));
  }
  Body body{.density = density.optional_number(limits::density),
            .mass = mass.optional_number(limits::mass),
            .locked = read_locks(block["lock"], dimensions)};
  if (block["inertia"]) body.inertia = read_inertia(block["inertia"], dimensions);
  return body;
}

Solid read_solid(const Entry& entry, int dimensions, const Files& files) {
  const Entry block =
      entry.with_keys({"name", "box", "sphere", "cylinder", "mesh", "container", "wall", "slide",
                       "center", "velocity", "angular_velocity", "oscillate", "motion", "density",
                       "mass", "inertia", "lock", "contact_angle"});
  require_one_shape(block, {"box", "sphere", "cylinder", "mesh"});
  Solid solid{
      .name = block["name"] ? block["name"].name() : "",
      .container = block["container"] && block["container"].flag(),
      .wall = block["wall"].choice<Wall>(wall_words),
      .slide = read_slide(block["slide"], dimensions),
      .velocity = block["velocity"].optional_vector(dimensions, limits::velocity),
      .angular_velocity =
          block["angular_velocity"].optional_turn(dimensions, limits::angular_velocity),
      .source = block.source(),
      .contact_angle = block["contact_angle"]
                           .optional_number(limits::contact_angle)
                           .value_or(Solid{}.contact_angle),
  };
  if (block["slide"] && solid.wall == Wall::free_slip) {
    block["slide"].fail_beside(block["wall"],
                               "moves no fluid on a free-slip wall; remove one of the two");
  }
  if (block["center"]) solid.center = block["center"].vector(dimensions, limits::coordinate);
  solid.body = read_body(block, solid.container, dimensions);
  read_motion(block, dimensions, files, solid);
  solid.shape = read_shape(block, dimensions, files);
  return solid;
}

}  // namespace

std::vector<Solid> read_solids(const Entry& list, int dimensions, const Files& files) {
  std::vector<Solid> solids;
  Names names;
  for (const Entry& block : list.blocks()) {
    const Solid& solid = solids.emplace_back(read_solid(block, dimensions, files));
    if (!solid.name.empty()) names.claim(solid.name, block["name"]);
  }
  return solids;
}

std::optional<std::size_t> find_solid(const Entry& entry, const std::vector<Solid>& solids) {
  const auto found = entry ? std::ranges::find(solids, entry.name(), &Solid::name) : solids.end();
  if (found == solids.end()) return std::nullopt;
  return found - solids.begin();
}

}  // namespace riada
