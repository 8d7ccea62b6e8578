// Reads the triangles of a mesh file.

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/Importer.hpp>
#include <cctype>

#include "geometry/surface.hpp"
#include "riada/error.hpp"
#include "riada/mesh.hpp"

namespace riada {
namespace {

constexpr std::uintmax_t most_bytes = 512 << 20;

/// The number of up to six digits that a float stands for, so that 0.6 in a file is 0.6 in a scene.
double as_written(double value) {
  if (!std::isnormal(value)) return value;
  const double scale = std::pow(10.0, 5 - std::floor(std::log10(abs(value))));
  const double written = std::round(value * scale) / scale;
  return abs(written - value) <= 1.2e-7 * abs(value) ? written : value;
}

void require_mesh_file(const std::filesystem::path& file) {
  std::string ending = file.extension().string();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(letter & 0xff));
  constexpr std::array endings{".stl", ".obj", ".ply", ".gltf", ".glb"};
  if (std::ranges::find(endings, ending) == endings.end())
    throw InputError("a mesh file must end in .stl, .obj, .ply, .gltf or .glb; save it as one");
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(file, error);
  if (error) throw InputError(error.message() + "; give a mesh file that you can read");
  if (bytes > most_bytes) {
    throw InputError(
        fmt::format("it is larger than the limit of {} MiB; save it coarser", most_bytes >> 20));
  }
}

void add_mesh(Triangles& triangles, const aiMesh& mesh, const aiMatrix4x4& transform) {
  const auto first = static_cast<std::uint32_t>(triangles.vertices.size());
  for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
    const aiVector3D placed = transform * vertex;
    triangles.vertices.push_back(
        {as_written(placed.x), as_written(placed.y), as_written(placed.z)});
  }
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    const unsigned* corners = face.mIndices;
    if (face.mNumIndices == 3)
      triangles.corners.push_back({first + corners[0], first + corners[1], first + corners[2]});
  }
  // A small file can repeat a large part without end.
  require_few_triangles(std::max(triangles.corners.size(), triangles.vertices.size() / 3));
}

void add_node(Triangles& triangles, const aiScene& scene, const aiNode& node,
              const aiMatrix4x4& outer) {
  const aiMatrix4x4 transform = outer * node.mTransformation;
  for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
    add_mesh(triangles, *scene.mMeshes[mesh], transform);
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
    add_node(triangles, scene, *child, transform);
}

Triangles read_triangles(const std::filesystem::path& file) {
  require_mesh_file(file);
  Assimp::Importer importer;
  const aiScene* scene =
      importer.ReadFile(file.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (!scene) {
    throw InputError(
        fmt::format("it cannot be read as a mesh ({}); save it again", importer.GetErrorString()));
  }
  Triangles triangles;
  add_node(triangles, *scene, *scene->mRootNode, {});
  return triangles;
}

}  // namespace

Mesh load_mesh(const std::filesystem::path& file, const Placement& placement, int dimensions) {
  try {
    Mesh mesh = make_mesh(read_triangles(file), placement, dimensions);
    mesh.file = std::filesystem::absolute(file).string();
    return mesh;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace riada
