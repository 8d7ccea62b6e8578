#include "io/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <type_traits>

#include "io/whole_file.hpp"

namespace riada {
namespace {

static_assert(std::endian::native == std::endian::little, "The files declare this byte order.");

constexpr std::string_view frame_header = R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<FieldData>
<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{0:.12g}</DataArray>
</FieldData>
<Piece NumberOfPoints="{1}" NumberOfCells="{1}">
)";

void write_base64(std::ostream& file, std::string_view bytes) {
  std::array<char, 1 << 16> text;
  while (!bytes.empty()) {
    const std::string_view batch = bytes.substr(0, text.size() / 4 * 3);
    const auto byte = [batch](std::size_t i) { return i < batch.size() ? batch[i] & 255 : 0; };
    char* end = text.data();
    for (std::size_t i = 0; i < batch.size(); i += 3) {
      const int bits = byte(i) << 16 | byte(i + 1) << 8 | byte(i + 2);
      for (const int shift : {18, 12, 6, 0}) *end++ = base64_digits[bits >> shift & 63];
    }
    std::fill(end - (3 - batch.size() % 3) % 3, end, '=');
    file.write(text.data(), end - text.data());
    bytes.remove_prefix(batch.size());
  }
}

/// Writes the array's size in bytes and then its values. Raw appended data would be a quarter
/// smaller, but meshio 5.3 cannot read it on Python 3.15.
template <class Value>
void write_array(std::ostream& file, std::string_view name, std::string_view type,
                 const std::vector<Value>& values) {
  const std::uint64_t size = values.size() * sizeof(Value);
  std::string bytes(reinterpret_cast<const char*>(&size), sizeof size);
  bytes.append(reinterpret_cast<const char*>(values.data()), size);
  file << fmt::format(R"(<DataArray type="{}" Name="{}"{} format="binary">)", type, name,
                      std::is_scalar_v<Value> ? "" : R"( NumberOfComponents="3")");
  write_base64(file, bytes);
  file << "</DataArray>\n";
}

bool floats_resolve(const std::vector<Vector>& positions, double length) {
  const double reach = length / std::numeric_limits<float>::epsilon();
  return std::ranges::all_of(positions, [reach](const Vector& position) {
    return std::max({std::abs(position[0]), std::abs(position[1]), std::abs(position[2])}) <= reach;
  });
}

void write_points(std::ostream& file, const std::vector<Vector>& positions, double spacing) {
  file << "<Points>\n";
  if (floats_resolve(positions, spacing / 1000)) {
    std::vector<std::array<float, 3>> narrow(positions.size());
    for (std::size_t i = 0; i < narrow.size(); ++i)
      std::ranges::copy(positions[i], narrow[i].begin());
    write_array(file, "position", "Float32", narrow);
  } else {
    write_array(file, "position", "Float64", positions);
  }
  file << "</Points>\n";
}

void write_vertex_cells(std::ostream& file, std::size_t count) {
  constexpr std::uint8_t vtk_vertex = 1;
  std::vector<std::int32_t> numbers(count);
  file << "<Cells>\n";
  std::iota(numbers.begin(), numbers.end(), 0);
  write_array(file, "connectivity", "Int32", numbers);
  std::iota(numbers.begin(), numbers.end(), 1);
  write_array(file, "offsets", "Int32", numbers);
  write_array(file, "types", "UInt8", std::vector(count, vtk_vertex));
  file << "</Cells>\n";
}

}  // namespace

void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing) {
  write_whole(path, [&](std::ostream& file) {
    file << fmt::format(frame_header, frame.time, frame.ids.size());
    file << "<PointData Scalars=\"pressure\" Vectors=\"velocity\">\n";
    write_array(file, "id", "UInt32", frame.ids);
    write_array(file, "velocity", "Float32", frame.velocities);
    write_array(file, "density", "Float32", frame.densities);
    write_array(file, "pressure", "Float32", frame.pressures);
    file << "</PointData>\n";
    write_points(file, frame.positions, spacing);
    write_vertex_cells(file, frame.ids.size());
    file << "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
  });
}

void write_frame_list(const std::filesystem::path& path, std::span<const ListedFrame> frames) {
  write_whole(path, [&](std::ostream& file) {
    file << "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
         << "  <Collection>\n";
    for (const ListedFrame& frame : frames) {
      file << fmt::format("    <DataSet timestep=\"{:.12g}\" file=\"{}\"/>\n", frame.time,
                          frame.file.lexically_relative(path.parent_path()).generic_string());
    }
    file << "  </Collection>\n</VTKFile>\n";
  });
}

}  // namespace riada
