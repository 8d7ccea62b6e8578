#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace riada {

/// The points and cells of a VTK XML file and their data: ASCII, base64 or appended, and plain or
/// zlib. Every member throws InputError.
class VtkReader {
 public:
  explicit VtkReader(const std::filesystem::path& path);
  ~VtkReader();

  /// x, y and z of each point.
  [[nodiscard]] std::vector<double> positions() const;

  /// How many numbers each point has under this name, in any letter case. 0 if there are none.
  [[nodiscard]] std::size_t width(std::string_view name) const;

  /// Those numbers, point after point. There must be `width` for each.
  [[nodiscard]] std::vector<double> point_data(std::string_view name, std::size_t width) const;

  /// The numbers of the points of each cell, within its piece. Every cell must have so many.
  [[nodiscard]] std::vector<double> cell_points(std::size_t corners) const;

  /// One number for each cell.
  [[nodiscard]] std::vector<double> cell_data(std::string_view name) const;

  /// An ASCII array that holds for the whole grid. Empty if there is none.
  [[nodiscard]] std::vector<double> field_data(std::string_view name) const;

 private:
  struct File;
  std::unique_ptr<const File> file_;
};

}  // namespace riada
