#include "io/solid_frames.hpp"

#include "geometry/outline.hpp"
#include "io/vtk_writer.hpp"

namespace riada {
namespace {

constexpr std::size_t most_repeated_triangles = 5000;  // Of the solids that stand still.
constexpr std::size_t most_moving_triangles = 50'000;  // Of one solid. A finer one is coarsened.
constexpr std::uint8_t vtk_triangle = 5;

}  // namespace

SolidFrames::SolidFrames(const Scene& scene, OutputFolder folder)
    : folder_(std::move(folder)), spacing_(scene.spacing) {
  if (scene.output.frame_interval == 0) return;
  std::size_t room = most_repeated_triangles;
  for (std::int32_t number = 0; const Solid& solid : scene.solids) {
    Outline outline{number++, solid.moves(), triangles_of(solid.shape, scene.dimensions)};
    if (outline.moves && outline.triangles.corners.size() > most_moving_triangles)
      coarsen(outline.triangles, scene.spacing / 2);
    const std::size_t repeated = outline.moves ? 0 : outline.triangles.corners.size();
    (repeated <= room ? in_each_frame_ : fixed_).push_back(std::move(outline));
    if (repeated <= room) room -= repeated;
  }
}

void SolidFrames::write_fixed() const { write(folder_.fixed_solids(), fixed_, {}); }

void SolidFrames::write_beside(const std::filesystem::path& frame,
                               std::span<const Pose> poses) const {
  write(folder_.solids_beside(frame), in_each_frame_, poses);
}

void SolidFrames::write_list(std::span<const ListedFrame> frames) const {
  std::vector<ListedFrame> files;
  for (const ListedFrame& frame : frames) {
    int part = 0;
    if (!in_each_frame_.empty())
      files.push_back({frame.time, folder_.solids_beside(frame.file), part++});
    if (!fixed_.empty()) files.push_back({frame.time, folder_.fixed_solids(), part});
  }
  if (!files.empty()) write_frame_list(folder_.solid_list(), files);
}

void SolidFrames::write(const std::filesystem::path& path, const std::vector<Outline>& outlines,
                        std::span<const Pose> poses) const {
  if (outlines.empty()) return;
  std::vector<Vector> vertices;
  std::vector<std::int32_t> points;
  std::vector<std::int32_t> solids;
  for (const auto& [solid, moves, triangles] : outlines) {
    for (const auto& corners : triangles.corners) {
      for (const std::uint32_t corner : corners)
        points.push_back(static_cast<std::int32_t>(vertices.size() + corner));
      solids.push_back(solid);
    }
    for (const Vector& drawn : triangles.vertices)
      vertices.push_back(moves ? poses[solid].carry(drawn) : drawn);
  }
  write_grid(path, vertices, spacing_, {vtk_triangle, 3, solids.size(), std::move(points)}, "",
             [&](std::ostream& file) {
               file << "<CellData Scalars=\"solid\">\n";
               write_array(file, "solid", "Int32", solids);
               file << "</CellData>\n";
             });
}

}  // namespace riada
