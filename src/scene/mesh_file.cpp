// Reads the triangles of a mesh file.

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cstring>
#include <sstream>

#include "geometry/surface.hpp"
#include "io/input_file.hpp"
#include "io/ply_reader.hpp"
#include "riada/error.hpp"
#include "riada/mesh.hpp"
#include "scene/obj_ending.hpp"

namespace riada {
namespace {

constexpr std::size_t most_bytes = 512 << 20;
constexpr const char* cut_obj =
    "the file is cut short within a line; save it again, or if it is whole, end its last line";

/// The number of up to six digits that a float stands for, so that 0.6 in a file is 0.6 in a scene.
double as_written(double value) {
  if (!std::isnormal(value)) return value;
  const double scale = std::pow(10.0, 5 - std::floor(std::log10(abs(value))));
  const double written = std::round(value * scale) / scale;
  return abs(written - value) <= 1.2e-7 * abs(value) ? written : value;
}

/// Without a byte order mark, blank lines or indents, at all of which Assimp loses lines.
std::string plain_lines(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::string lines;
  while (!(text = trim(text)).empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(line).push_back('\n');
    text.remove_prefix(line.size());
  }
  return lines;
}

/// A text PLY has a line for each element. Assimp would take a missing face for a hole.
std::string whole_ply(std::string lines, const std::filesystem::path& file) {
  const std::size_t end = lines.find("end_header");
  std::istringstream header(lines.substr(0, end));
  std::int64_t missing = 1 - std::ranges::count(std::string_view(lines).substr(end), '\n');
  for (std::string line, word, name; std::getline(header, line);) {
    std::uint32_t count = 0;
    if (std::istringstream(line) >> word >> name >> count && word == "element") missing += count;
  }
  if (missing > 0) refuse(file.string(), "the file is cut short; save it again");
  return lines;
}

/// The file in the form that Assimp reads rightly.
std::string tidy_bytes(const std::filesystem::path& file, std::string_view format) {
  std::string bytes = read_input(file, most_bytes);
  if (trim(bytes).empty()) refuse(file.string(), "the file is empty; save it again");
  const bool text = bytes.find('\0') == std::string::npos;
  if (format == "ply") {
    read_ply_vertices(file);  // Assimp hangs on a file that this refuses.
    if (text) return whole_ply(plain_lines(bytes), file);
    // It would also skip a first byte of data that looks like a line feed, but not after CR LF.
    const std::size_t end = bytes.find('\n', bytes.find("end_header"));
    if (bytes[end - 1] != '\r') bytes.insert(end, 1, '\r');
    return bytes;
  }
  if (text && format == "obj") return plain_lines(bytes);
  if (text) {
    bytes = plain_lines(lower_case(bytes));
    if (bytes.starts_with("solid") && bytes.rfind("endsolid") != std::string::npos) return bytes;
    refuse(file.string(),
           "the text does not run from `solid` to `endsolid`; save it again, as STL");
  }

  // Binary STL is 80 bytes of any text, a count, and 50 bytes for each triangle. Some pad its end.
  std::uint32_t count = 0;
  if (format == "stl" && bytes.size() >= 84) std::memcpy(&count, &bytes[80], sizeof count);
  if (count == 0 || (bytes.size() - 84) / 50 < count)
    refuse(file.string(), "the file is cut short, or is text but not UTF-8; save it again");
  bytes.resize(84 + std::size_t{50} * count);
  return bytes;
}

const aiScene* parse(Assimp::Importer& importer, const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().string());
  if (ending == ".gltf" || ending == ".glb") {
    read_input(file, most_bytes);  // For the same messages. The file may name others beside it.
    return importer.ReadFile(file.string(), aiProcess_ValidateDataStructure);
  }
  if (ending != ".stl" && ending != ".obj" && ending != ".ply")
    refuse(file.string(),
           "this is no kind of mesh file; give one in .stl, .obj, .ply, .gltf or .glb");
  const std::string format = ending.substr(1);
  const std::string bytes = tidy_bytes(file, format);
  return importer.ReadFileFromMemory(bytes.data(), bytes.size(), aiProcess_ValidateDataStructure,
                                     format.c_str());
}

bool has_polygons(const aiScene& scene) {
  return std::ranges::any_of(std::span(scene.mMeshes, scene.mNumMeshes), [](const aiMesh* mesh) {
    return std::ranges::any_of(std::span(mesh->mFaces, mesh->mNumFaces),
                               [](const aiFace& face) { return face.mNumIndices > 3; });
  });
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

}  // namespace

Mesh load_mesh(const std::filesystem::path& file, const Placement& placement, int dimensions) {
  const ObjEnding ending = lower_case(file.extension().string()) == ".obj"
                               ? ending_of_obj(read_input(file, most_bytes))
                               : ObjEnding::whole;
  if (ending == ObjEnding::cut) refuse(file.string(), cut_obj);
  Assimp::Importer importer;
  const aiScene* scene = parse(importer, file);
  if (scene && has_polygons(*scene)) scene = importer.ApplyPostProcessing(aiProcess_Triangulate);
  if (!scene) {
    refuse(file.string(), fmt::format("the file is damaged or holds no faces ({}); save it again",
                                      trim(importer.GetErrorString())));
  }
  try {
    Triangles triangles;
    add_node(triangles, *scene, *scene->mRootNode, {});
    importer.FreeScene();
    Mesh mesh = make_mesh(std::move(triangles), placement, dimensions);
    if (ending == ObjEnding::suspect && !mesh.surface->gaps().empty()) throw InputError(cut_obj);
    mesh.file = std::filesystem::absolute(file).string();
    return mesh;
  } catch (const InputError& error) {
    refuse(file.string(), error.what());
  }
}

}  // namespace riada
