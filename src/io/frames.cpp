#include "io/frames.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <numeric>

#include "io/vtk_writer.hpp"
#include "io/whole_file.hpp"

namespace riada {
namespace {

/// meshio cannot read a grid without cells, so an empty one gets a poly-vertex of no points.
VtkCells vertex_cells(std::size_t count) {
  constexpr std::uint8_t vtk_vertex = 1;
  constexpr std::uint8_t vtk_poly_vertex = 2;
  if (count == 0) return {vtk_poly_vertex, 0, 1};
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

}  // namespace

void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing) {
  const auto write_data = [&](std::ostream& file) {
    file << "<PointData Scalars=\"pressure\" Vectors=\"velocity\">\n";
    write_array(file, "id", "UInt32", frame.ids);
    write_array(file, "velocity", "Float32", frame.velocities);
    write_array(file, "density", "Float32", frame.densities);
    write_array(file, "pressure", "Float32", frame.pressures);
    file << "</PointData>\n";
  };
  write_grid(path, frame.positions, spacing, vertex_cells(frame.ids.size()), field_data(frame),
             write_data);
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
