#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <regex>

#include "../io/scratch_folder.hpp"
#include "geometry/surface.hpp"
#include "meshes.hpp"

/// Assimp loses a part of an OBJ file that it refuses.
// NOLINTNEXTLINE(readability-identifier-naming): the leak sanitizer looks for this name.
extern "C" const char* __lsan_default_suppressions() { return "leak:libassimp.so"; }

namespace riada {
namespace {

constexpr Box block{{0.1, 0, 0}, {0.7, 0.6, 0.3}};
const Triangles shape = triangles_of(block, 3);

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string bytes_of(const Vector& v) {
  return bytes_of({static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])});
}

std::string ascii_stl() {
  std::string text = "solid block\n";
  for (const auto& corners : shape.corners) {
    text += " facet normal 0 0 0\n  outer loop\n";
    for (const auto k : corners)
      text += fmt::format("   vertex {:e}\n", fmt::join(shape.vertices[k], " "));
    text += "  endloop\n endfacet\n";
  }
  return text + "endsolid block\n";
}

std::string binary_stl() {
  std::string bytes = fmt::format("{:80}", "solid block") + bytes_of({12});
  for (const auto& corners : shape.corners) {
    bytes += bytes_of(Vector{});
    for (const auto k : corners) bytes += bytes_of(shape.vertices[k]);
    bytes += std::string(2, '\0');
  }
  return bytes;
}

std::string ply(bool binary) {
  std::string text = fmt::format(
      "ply\nformat {} 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 12\nproperty list uchar uint vertex_indices\nend_header\n",
      binary ? "binary_little_endian" : "ascii");
  for (const Vector& v : shape.vertices)
    text += binary ? bytes_of(v) : fmt::format("{}\n", fmt::join(v, " "));
  for (const auto& [a, b, c] : shape.corners)
    text += binary ? bytes_of({'\3'}) + bytes_of({a, b, c}) : fmt::format("3 {} {} {}\n", a, b, c);
  return text;
}

const std::string obj =
    "# Quads.\r\nmtllib missing.mtl\r\nv 0.1 0 0\r\nv 0.7 0 0\r\nv 0.7 0.6 0\r\nv 0.1 0.6 0\r\n"
    "v 0.1 0 0.3\r\nv 0.7 0 0.3\r\nv 0.7 0.6 0.3\r\nv 0.1 0.6 0.3\r\nf 4 3 2 1\r\nf 5 6 7 8\r\n"
    "g sides\r\nf 1 2 6 5\r\nf 2 3 7 6\r\nf 3 4 8 7\r\nf 4 1 5 8\r\nl 1 7\r\n";

/// The 36 corners of a unit cube, which `gltf` takes to the block.
std::string cube_buffer() {
  const Triangles cube = triangles_of(unit_box, 3);
  std::string bytes;
  for (const auto& corners : cube.corners) {
    for (const auto k : corners) bytes += bytes_of(cube.vertices[k]);
  }
  return bytes;
}

std::string gltf(const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"translation": [0.1, 0, 0], "children": [1]}, {"scale": [0.6, 0.6, 0.3], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3",
                   "min": [0, 0, 0], "max": [1, 1, 1]}],
    "bufferViews": [{"buffer": 0, "byteLength": 432}], "buffers": [{)" +
         uri + R"("byteLength": 432}]})";
}

std::string glb() {
  const std::string chunks = bytes_of({1000}) + fmt::format("JSON{:1000}", gltf("")) +
                             bytes_of({432}) + "BIN" + '\0' + cube_buffer();
  return fmt::format("glTF{}{}", bytes_of({2, 12 + static_cast<int>(chunks.size())}), chunks);
}

class MeshFile : public InScratchFolder {
 protected:
  Mesh load(const std::string& name, const std::string& content) {
    std::ofstream(folder / name, std::ios::binary) << content;
    return load_mesh(folder / name);
  }

  void expect_block(const std::string& name, const std::string& content) {
    SCOPED_TRACE(name);
    const Mesh mesh = load(name, content);
    EXPECT_EQ(mesh.file, folder / name);
    EXPECT_EQ(bounds_of(mesh, 3).min, block.min);
    EXPECT_EQ(bounds_of(mesh, 3).max, block.max);
    EXPECT_NEAR(volume_of(mesh, 3), volume_of(block, 3), 1e-12);
    EXPECT_EQ(triangles_of(mesh, 3).corners.size(), 12);
  }
};

TEST_F(MeshFile, ReadsEachFormatToTheNumbersThatWereMeant) {
  std::ofstream(folder / "cube.bin", std::ios::binary) << cube_buffer();
  expect_block("text.stl", ascii_stl());
  expect_block("binary.STL", binary_stl());
  expect_block("quads.obj", obj);
  expect_block("text.ply", ply(false));
  expect_block("binary.ply", ply(true));
  expect_block("nodes.gltf", gltf(R"("uri": "cube.bin", )"));
  expect_block("nodes.glb", glb());
}

TEST_F(MeshFile, ReadsWhatOtherProgramsSave) {
  expect_block("marked.obj", fmt::format("\xEF\xBB\xBF{}", obj.substr(obj.find("v 0.1"))));
  expect_block("indented.obj", std::regex_replace(obj, std::regex("\n"), "\n  "));
  expect_block("capitals.stl", std::regex_replace(ascii_stl(), std::regex("solid"), "SOLID"));
  expect_block("padded.stl", binary_stl() + std::string(2, '\0'));

  std::string line_feed_first = ply(true);
  line_feed_first[line_feed_first.find("end_header") + 11] = '\n';
  EXPECT_NEAR(volume_of(load("feed.ply", line_feed_first), 3), volume_of(block, 3), 1e-6);
}

TEST_F(MeshFile, RefusesAFileThatIsCutShort) {
  for (const std::size_t size : {100, 200}) {
    EXPECT_THAT([&] { load("a.stl", binary_stl().substr(0, size)); }, refuses_with("cut short"));
    EXPECT_THAT([&] { load("a.stl", ascii_stl().substr(0, size)); }, refuses_with("endsolid"));
    EXPECT_THAT([&] { load("a.ply", ply(false).substr(0, size)); }, refuses_with("a.ply"));
    EXPECT_THAT([&] { load("a.glb", glb().substr(0, size)); }, refuses_with("a.glb", "damaged"));
  }
  const std::string text = ply(false);
  EXPECT_THAT([&] { load("a.ply", text.substr(0, text.rfind('\n', text.size() - 3))); },
              refuses_with("cut short"));
}

TEST_F(MeshFile, RefusesAnObjThatEndsWithinALine) {
  const std::string second_part = obj + "v 2 0 0\nv 3 0 0\nv 2 1 0\nv 2 0 1\n";
  for (const std::string& text :
       {obj.substr(0, obj.find(" 0.3")), obj.substr(0, obj.find(" 1\r\nf 5")),
        obj.substr(0, obj.find(" 5 8")), second_part + "vn 0 0", second_part + "f 9//1 10//1 11/"})
    EXPECT_THAT([&] { load("a.obj", text); }, refuses_with("a.obj: ", "cut short"));
  EXPECT_THAT([&] { load("a.obj", obj + "f 1 2 9\n"); }, refuses_with("a.obj: ", "vertex"));

  const std::string unended = obj.substr(0, obj.find("\r\nl "));
  expect_block("unended.obj", unended);
  expect_block("spare.obj", std::regex_replace(unended, std::regex("g sides"), "v 5 5 5"));
  EXPECT_EQ(load("open.obj", obj.substr(0, obj.find("\r\nf 4 1"))).surface->gaps().size(), 1);
}

TEST_F(MeshFile, NamesTheFileThatItRefuses) {
  EXPECT_THAT([&] { load_mesh(folder / "lost.stl"); }, refuses_with("lost.stl: No such file"));
  EXPECT_THAT([&] { load("hull.step", "ISO-10303-21;"); }, refuses_with("hull.step: ", ".stl"));
  EXPECT_THAT([&] { load("empty.stl", ""); }, refuses_with("empty.stl: ", "is empty"));
  EXPECT_THAT([&] { load("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\np 1 2 3\n"); },
              refuses_with("points.obj: ", "no triangle"));
}

}  // namespace
}  // namespace riada
