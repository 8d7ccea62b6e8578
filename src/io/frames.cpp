#include "io/frames.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "io/vtk_writer.hpp"
#include "io/whole_file.hpp"

namespace riada {
namespace {

/// meshio cannot read a grid without cells, so an empty one gets a cell of no points. Most
/// other types of cell would then crash a filter of VTK, and meshio refuses VTK_EMPTY_CELL.
VtkCells vertex_cells(std::size_t count) {
  constexpr std::uint8_t vtk_vertex = 1;
  constexpr std::uint8_t vtk_quadratic_polygon = 36;
  if (count == 0) return {vtk_quadratic_polygon, 0, 1};
  VtkCells cells{vtk_vertex, 1, count, std::vector<std::int32_t>(count)};
  std::iota(cells.points.begin(), cells.points.end(), 0);
  return cells;
}

std::string field_data(const Frame& frame) {
  std::string text = fmt::format(
      R"(<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{:.12g})",
      frame.time);
  if (!frame.poses.empty()) {
    text += fmt::format(
        "</DataArray>\n"
        R"(<DataArray type="Float64" Name="poses" NumberOfComponents="{}" NumberOfTuples="{}" format="ascii">)",
        PoseNumbers().size(), frame.poses.size());
  }
  for (const Pose& pose : frame.poses)
    text += fmt::format("\n{}", fmt::join(std::bit_cast<PoseNumbers>(pose), " "));
  return text + "</DataArray>\n";
}

void write_particles(const std::filesystem::path& path, const Frame& frame, double spacing,
                     bool narrow_ids) {
  const auto write_data = [&](std::ostream& file) {
    file << "<PointData Scalars=\"pressure\" Vectors=\"velocity\">\n";
    if (narrow_ids)
      write_array(file, "id", "UInt32",
                  std::vector<std::uint32_t>(frame.ids.begin(), frame.ids.end()));
    else
      write_array(file, "id", "Int64", frame.ids);  // NumPy mixes UInt64 and Int64 into floats.
    write_array(file, "velocity", "Float32", frame.velocities);
    write_array(file, "density", "Float32", frame.densities);
    write_array(file, "pressure", "Float32", frame.pressures);
    if (!frame.materials.empty()) write_array(file, "material", "UInt8", frame.materials);
    file << "</PointData>\n";
  };
  write_grid(path, frame.positions, spacing, vertex_cells(frame.ids.size()), field_data(frame),
             write_data);
}

constexpr std::string_view piece_list_header = R"(<?xml version="1.0"?>
<VTKFile type="PUnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<PUnstructuredGrid GhostLevel="0">
<FieldData>
{}</FieldData>
<PPointData Scalars="pressure" Vectors="velocity">
<PDataArray type="Int64" Name="id"/>
<PDataArray type="Float32" Name="velocity" NumberOfComponents="3"/>
<PDataArray type="Float32" Name="density"/>
<PDataArray type="Float32" Name="pressure"/>
{}</PPointData>
<PPoints>
<PDataArray type="Float64" Name="position" NumberOfComponents="3"/>
</PPoints>
)";

}  // namespace

void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing) {
  write_particles(path, frame, spacing, std::ranges::all_of(frame.ids, [](std::uint64_t id) {
                    return id <= UINT32_MAX;
                  }));
}

void write_piece(const std::filesystem::path& path, const Frame& frame) {
  std::error_code ignored;  // If the folders cannot be made, writing says why.
  std::filesystem::create_directories(path.parent_path(), ignored);
  write_particles(path, frame, 0, false);
  sync_to_disk(path.parent_path());
}

void write_piece_list(const std::filesystem::path& path, double time, bool materials,
                      std::span<const std::filesystem::path> pieces) {
  write_whole(path, [&](std::ostream& file) {
    file << fmt::format(piece_list_header, field_data({.time = time}),
                        materials ? "<PDataArray type=\"UInt8\" Name=\"material\"/>\n" : "");
    for (const std::filesystem::path& piece : pieces) {
      file << fmt::format("<Piece Source=\"{}\"/>\n",
                          piece.lexically_relative(path.parent_path()).generic_string());
    }
    file << "</PUnstructuredGrid>\n</VTKFile>\n";
  });
}

void write_frame_list(const std::filesystem::path& path, std::span<const ListedFrame> frames) {
  write_whole(path, [&](std::ostream& file) {
    file << "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
         << "  <Collection>\n";
    for (const ListedFrame& frame : frames) {
      file << fmt::format("    <DataSet timestep=\"{:.12g}\"{} file=\"{}\"/>\n", frame.time,
                          frame.part > 0 ? fmt::format(" part=\"{}\"", frame.part) : "",
                          frame.file.lexically_relative(path.parent_path()).generic_string());
    }
    file << "  </Collection>\n</VTKFile>\n";
  });
}

}  // namespace riada
