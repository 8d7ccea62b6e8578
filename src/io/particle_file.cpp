#include "io/particle_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "io/bgeo_reader.hpp"
#include "io/frame_reader.hpp"
#include "io/input_file.hpp"
#include "io/ply_reader.hpp"
#include "io/sheet.hpp"
#include "io/vtk_reader.hpp"

namespace riada {
namespace {

using Columns = std::vector<std::vector<double>>;

/// The position along each axis, then the velocity. ParaView writes "Points:0" and "velocity:0".
std::vector<Wanted> wanted_columns() {
  std::vector<Wanted> wanted(6);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string x(1, "xyz"[axis]);
    const std::string i = std::to_string(axis);
    wanted[axis] = {Measure::length,
                    {x, "points" + i, "points" + x, "position" + x, "position" + i, "pos" + x}};
    wanted[3 + axis] = {Measure::speed,
                        {"v" + x, "velocity" + x, "velocity" + i, "vel" + x, "vel" + i, "u" + x,
                         "u" + i, "v" + i, std::string(1, "uvw"[axis])}};
  }
  return wanted;
}

Columns read_ply(const std::filesystem::path& path) {
  const std::vector<Wanted> wanted = wanted_columns();
  Columns columns(wanted.size());
  for (auto& [property, numbers] : read_ply_vertices(path)) {
    const auto [name, unit] = split_heading(property);
    if (name.size() == 1 && name < "x") continue;  // In PLY, u and v belong to a texture.
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (unit.empty() && std::ranges::count(wanted[i].names, name) > 0) columns[i].swap(numbers);
    }
  }
  return columns;
}

Columns read_vtu(const std::filesystem::path& path) {
  const VtkReader file(path);
  Columns columns(6);
  const auto deal = [&](const std::vector<double>& numbers, std::size_t first, std::size_t width) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      columns[first + i % width].push_back(numbers[i]);
    }
  };
  deal(file.positions(), 0, 3);
  for (const char* name : {"velocity", "velocities", "vel", "v", "u"}) {
    const std::size_t width = file.width(name);
    if (width != 2 && width != 3) continue;
    deal(file.point_data(name, width), 3, width);
    break;
  }
  return columns;
}

Columns read_pvtu(const std::filesystem::path& path) {
  Columns columns(6);
  for (const std::filesystem::path& file : read_pieces(path)) {
    const Columns piece = read_vtu(file);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      columns[k].insert(columns[k].end(), piece[k].begin(), piece[k].end());
      if (!columns[k].empty() && columns[k].size() != columns[0].size())
        refuse(path.string(), "only some of its pieces have velocities; save it again");
    }
  }
  return columns;
}

Columns read_columns(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".vtu" || extension == ".vtp") return read_vtu(path);
  if (extension == ".pvtu") return read_pvtu(path);
  if (extension == ".ply") return read_ply(path);
  if (extension == ".bgeo" || extension == ".bhclassic" ||
      (extension == ".gz" && lower_case(path.stem().extension().string()) == ".bgeo")) {
    return read_bgeo_points(path);
  }
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt") {
    return read_sheet(path, wanted_columns()).columns;
  }
  refuse(path.string(), "this is no kind of particle file; give one in .vtu, .ply, .bgeo or .csv");
}

/// A component without a column is 0.
std::vector<Vector> vectors_of(std::span<const std::vector<double>> columns) {
  std::vector<Vector> vectors;
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    vectors.resize(std::max(vectors.size(), columns[axis].size()));
    for (std::size_t i = 0; i < columns[axis].size(); ++i) vectors[i][axis] = columns[axis][i];
  }
  return vectors;
}

}  // namespace

Cloud read_particle_file(const std::filesystem::path& path, int dimensions) {
  const Columns columns = read_columns(path);
  for (int axis = 0; axis < dimensions; ++axis) {
    if (!columns[axis].empty()) continue;
    refuse(path.string(),
           axis == 0 ? "the file holds no particles; give one that does"
                     : fmt::format("the particles have no {}; add it, since dimensions = {}",
                                   "xyz"[axis], dimensions));
  }
  return {.file = path.string(),
          .positions = vectors_of(std::span(columns).first(3)),
          .velocities = vectors_of(std::span(columns).last(3))};
}

}  // namespace riada
