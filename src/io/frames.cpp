#include "io/frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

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
      <PointData Scalars="pressure" Vectors="velocity">
        <DataArray type="UInt32" Name="id" format="appended" offset="{10}"/>
        <DataArray type="Float32" Name="velocity" NumberOfComponents="3" format="appended" offset="{9}"/>
        <DataArray type="Float32" Name="density" format="appended" offset="{8}"/>
        <DataArray type="Float32" Name="pressure" format="appended" offset="{7}"/>
      </PointData>
      <Points>
        <DataArray type="{2}" Name="position" NumberOfComponents="3" format="appended" offset="{6}"/>
      </Points>
      <Cells>
        <DataArray type="Int32" Name="connectivity" format="appended" offset="{5}"/>
        <DataArray type="Int32" Name="offsets" format="appended" offset="{4}"/>
        <DataArray type="UInt8" Name="types" format="appended" offset="{3}"/>
      </Cells>
    </Piece>
  </UnstructuredGrid>
  <AppendedData encoding="raw">
_)";
constexpr std::string_view frame_footer = "\n  </AppendedData>\n</VTKFile>\n";

/// The binary part of a file: arrays of one length, each after its size in bytes.
class AppendedData {
 public:
  explicit AppendedData(std::size_t length) : length_(length) {}

  /// Adds the array of `value(0)`, `value(1)`, ... and gives its offset.
  template <class Function>
  std::uint64_t add(Function value) {
    using Value = decltype(value(0));
    const std::uint64_t bytes = length_ * sizeof(Value);
    arrays_.emplace_back([value, bytes, length = length_](std::ostream& file) {
      file.write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
      std::vector<Value> batch(std::min(batch_length, length));
      for (std::size_t first = 0; first < length; first += batch.size()) {
        const std::size_t count = std::min(batch.size(), length - first);
        for (std::size_t i = 0; i < count; ++i) batch[i] = value(first + i);
        file.write(reinterpret_cast<const char*>(batch.data()), count * sizeof(Value));
      }
    });
    return std::exchange(end_, end_ + sizeof bytes + bytes);
  }

  template <class Value>
  std::uint64_t add(const std::vector<Value>& values) {
    return add([&values](std::size_t i) { return values[i]; });
  }

  void write(std::ostream& file) const {
    for (const auto& write_array : arrays_) write_array(file);
  }

 private:
  static constexpr std::size_t batch_length = 1 << 16;  // Stays in the processor's cache.

  std::size_t length_;
  std::uint64_t end_ = 0;
  std::vector<std::function<void(std::ostream&)>> arrays_;
};

bool floats_resolve(const std::vector<Vector>& positions, double length) {
  const double reach = length / std::numeric_limits<float>::epsilon();
  return std::ranges::all_of(positions, [reach](const Vector& position) {
    return std::max({std::abs(position[0]), std::abs(position[1]), std::abs(position[2])}) <= reach;
  });
}

}  // namespace

void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing) {
  constexpr std::uint8_t vtk_vertex = 1;
  const bool narrow = floats_resolve(frame.positions, spacing / 1000);
  const auto narrow_position = [&frame](std::size_t i) {
    const auto& [x, y, z] = frame.positions[i];
    return std::array{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  };

  // The data lie in the reverse of the header's order. meshio renumbers offsets as it reads, and
  // in any other order it mixes arrays up at some particle counts.
  AppendedData data(frame.ids.size());
  const auto types = data.add([](std::size_t) { return vtk_vertex; });
  const auto offsets = data.add([](std::size_t i) { return static_cast<std::int32_t>(i + 1); });
  const auto connectivity = data.add([](std::size_t i) { return static_cast<std::int32_t>(i); });
  const auto positions = narrow ? data.add(narrow_position) : data.add(frame.positions);
  const auto pressures = data.add(frame.pressures);
  const auto densities = data.add(frame.densities);
  const auto velocities = data.add(frame.velocities);
  const auto ids = data.add(frame.ids);

  write_whole(path, [&](std::ostream& file) {
    file << fmt::format(frame_header, frame.time, frame.ids.size(), narrow ? "Float32" : "Float64",
                        types, offsets, connectivity, positions, pressures, densities, velocities,
                        ids);
    data.write(file);
    file << frame_footer;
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
