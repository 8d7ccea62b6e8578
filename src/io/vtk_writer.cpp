#include "io/vtk_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "io/whole_file.hpp"

namespace riada {
namespace {

static_assert(std::endian::native == std::endian::little, "The files declare this byte order.");

constexpr std::string_view grid_header = R"(<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<FieldData>
{}</FieldData>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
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

bool floats_resolve(const std::vector<Vector>& positions, double length) {
  const double reach = length / std::numeric_limits<float>::epsilon();
  return std::ranges::all_of(positions, [reach](const Vector& position) {
    return std::max({std::abs(position[0]), std::abs(position[1]), std::abs(position[2])}) <= reach;
  });
}

void write_points(std::ostream& file, const std::vector<Vector>& positions, double spacing) {
  file << "<Points>\n";
  if (spacing > 0 && floats_resolve(positions, spacing / 1000)) {
    std::vector<std::array<float, 3>> narrow(positions.size());
    for (std::size_t i = 0; i < narrow.size(); ++i)
      std::ranges::copy(positions[i], narrow[i].begin());
    write_array(file, "position", "Float32", narrow);
  } else {
    write_array(file, "position", "Float64", positions);
  }
  file << "</Points>\n";
}

void write_cells(std::ostream& file, const VtkCells& cells) {
  std::vector<std::int32_t> ends(cells.count);
  for (std::size_t i = 0; i < ends.size(); ++i)
    ends[i] = static_cast<std::int32_t>(i + 1) * cells.corners;
  file << "<Cells>\n";
  write_array(file, "connectivity", "Int32", cells.points);
  write_array(file, "offsets", "Int32", ends);
  write_array(file, "types", "UInt8", std::vector(cells.count, cells.type));
  file << "</Cells>\n";
}

}  // namespace

// Its size in bytes comes first. Raw appended data would be a quarter smaller, but meshio 5.3
// cannot read it on Python 3.15.
void write_array(std::ostream& file, std::string_view name, std::string_view type, int components,
                 std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  file << fmt::format(
      R"(<DataArray type="{}" Name="{}"{} format="binary">)", type, name,
      components == 1 ? "" : fmt::format(R"( NumberOfComponents="{}")", components));
  // With the first byte of the values, the size fills three groups of base64.
  write_base64(
      file, std::string(reinterpret_cast<const char*>(&size), sizeof size) += bytes.substr(0, 1));
  if (size > 0) write_base64(file, bytes.substr(1));
  file << "</DataArray>\n";
}

void write_grid(const std::filesystem::path& path, const std::vector<Vector>& positions,
                double spacing, const VtkCells& cells, std::string_view fields,
                const std::function<void(std::ostream&)>& write_data) {
  write_whole(path, [&](std::ostream& file) {
    file << fmt::format(grid_header, fields, positions.size(), cells.count);
    write_data(file);
    write_points(file, positions, spacing);
    write_cells(file, cells);
    file << "</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
  });
}

}  // namespace riada
