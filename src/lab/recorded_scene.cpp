#include "lab/recorded_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/frame_reader.hpp"
#include "io/input_file.hpp"
#include "io/vtk_reader.hpp"
#include "riada/error.hpp"
#include "riada/mesh.hpp"
#include "scene/document.hpp"
#include "scene/reading.hpp"

namespace riada::lab {
namespace {

namespace fs = std::filesystem;

/// The corners of one solid's triangles, three by three.
std::vector<Vector> corners_in(const fs::path& file, std::size_t solid) {
  const VtkReader grid(file);
  const std::vector<double> xyz = grid.positions();
  const std::vector<double> owners = grid.cell_data("solid");
  const std::vector<double> points = grid.cell_points(3);
  std::vector<Vector> corners;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (owners[k / 3] != static_cast<double>(solid)) continue;
    if (!(points[k] >= 0 && 3 * points[k] < static_cast<double>(xyz.size())))
      refuse(file.string(), "its triangles are damaged; run the scene again");
    std::copy_n(&xyz[3 * static_cast<std::size_t>(points[k])], 3, corners.emplace_back().begin());
  }
  return corners;
}

/// In 2D the file has two triangles for each line of the outline, and the first begins with it.
Mesh mesh_of(const std::vector<Vector>& corners, int dimensions) {
  Triangles triangles;
  const auto add = [&](const Vector& a, const Vector& b, const Vector& c) {
    const auto first = static_cast<std::uint32_t>(triangles.vertices.size());
    triangles.vertices.insert(triangles.vertices.end(), {a, b, c});
    triangles.corners.push_back({first, first + 1, first + 2});
  };
  const auto lifted = [](const Vector& point, double z) { return Vector{point[0], point[1], z}; };
  for (std::size_t k = 0; k < corners.size(); k += dimensions == 3 ? 3 : 6) {
    const Vector& from = corners[k];
    const Vector& to = corners[k + 1];
    if (dimensions == 3) {
      add(from, to, corners[k + 2]);
    } else {
      add(lifted(from, -1), lifted(to, -1), lifted(to, 1));
      add(lifted(from, -1), lifted(to, 1), lifted(from, 1));
    }
  }
  return make_mesh(std::move(triangles), {}, dimensions);
}

Mesh recorded_mesh(const OutputFolder& folder, const fs::path& frame, std::size_t solid,
                   const Pose& pose, int dimensions) {
  std::error_code missing;
  std::vector<Vector> corners;
  if (fs::exists(folder.fixed_solids(), missing))
    corners = corners_in(within(folder, folder.fixed_solids()), solid);
  if (corners.empty()) corners = corners_in(within(folder, folder.solids_beside(frame)), solid);
  const auto [w, x, y, z] = pose.rotation;
  const Pose back{pose.center, pose.drawn_center, {w, -x, -y, -z}};
  for (Vector& corner : corners) corner = back.carry(corner);
  return mesh_of(corners, dimensions);
}

/// Whether a table, or one in a list, names a file that is not there.
bool has_gone(const toml::node* node, const fs::path& folder) {
  if (node == nullptr) return false;
  if (const toml::array* list = node->as_array())
    return std::any_of(list->begin(), list->end(), [&](auto& t) { return has_gone(&t, folder); });
  const auto file = node->at_path("file").value<std::string>();
  std::error_code missing;
  return file && !fs::is_regular_file(folder / *file, missing);
}

/// Takes `key` out of the blocks in which its file has gone, and returns their numbers.
std::vector<std::size_t> drop(toml::table& document, const fs::path& folder, const char* blocks,
                              const char* key, const toml::table& stand_in = {}) {
  std::vector<std::size_t> numbers;
  for (std::size_t k = 0; toml::table* block = document[blocks][k].as_table(); ++k) {
    if (!has_gone(block->get(key), folder)) continue;
    block->erase(key);
    block->insert(stand_in.begin(), stand_in.end());
    numbers.push_back(k);
  }
  return numbers;
}

}  // namespace

fs::path within(const OutputFolder& folder, const fs::path& file) {
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing);
  if (missing || !fs::is_regular_file(real)) {
    throw InputError(fmt::format(
        "{} is missing. Give a folder that `riada run` wrote, with its frames.", file.string()));
  }
  if (*real.lexically_relative(fs::canonical(folder.root())).begin() == "..") {
    throw InputError(fmt::format("{} leads out of {}. Copy it into that folder.", file.string(),
                                 folder.root().string()));
  }
  return file;
}

Frame recorded_frame(const OutputFolder& folder, const fs::path& frame) {
  const std::vector<fs::path> pieces = read_pieces(within(folder, frame));
  for (const fs::path& piece : pieces) within(folder, piece);
  return read_joined(pieces);
}

Scene recorded_scene(const OutputFolder& folder, const fs::path& frame) {
  const fs::path& root = folder.root();
  const fs::path file = within(folder, folder.scene());
  toml::table document = read_document(read_input(file, max_scene_bytes), file, {});
  const toml::table any_shape =
      toml::parse(fmt::format("sphere = {{ center = [0, 0{}], radius = 1 }}",
                              document["dimensions"].value_or(3) == 2 ? "" : ", 0"));

  // The frames hold all that the tables brought about.
  if (has_gone(document.get("gravity_variation"), root)) document.erase("gravity_variation");
  drop(document, root, "solid", "motion");
  drop(document, root, "emitter", "speed", toml::table{{"speed", 0}});
  const std::vector<std::size_t> solids = drop(document, root, "solid", "mesh", any_shape);
  const std::size_t fluids = drop(document, root, "fluid", "mesh", any_shape).size() +
                             drop(document, root, "fluid", "particles", any_shape).size();
  Scene scene = read_scene(document, {.folder = root});
  if (solids.empty() && fluids == 0) return scene;

  Frame first = recorded_frame(folder, frame);
  first.poses.resize(scene.solids.size());
  for (const std::size_t k : solids)
    scene.solids[k].shape = recorded_mesh(folder, frame, k, first.poses[k], scene.dimensions);
  if (fluids > 0) {
    const auto cloud = std::make_shared<Cloud>(Cloud{.positions = std::move(first.positions)});
    scene.fluids = {{.shape = check_cloud(*cloud, scene, frame), .cloud = cloud, .source = frame}};
  }
  return scene;
}

}  // namespace riada::lab
