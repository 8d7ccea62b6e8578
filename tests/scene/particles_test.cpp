// Fluid from a particle file. tests/cli has the forms that meshio writes.

#include <gmock/gmock.h>

#include <algorithm>

#include "helpers.hpp"
#include "io/frames.hpp"

namespace riada {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

using ParticleFile = InWorkingFolder;

Fluid fluid_from(const std::string& file, const std::string& more = "", int dimensions = 3) {
  return parse("spacing = 0.5\nduration = 1\n[[fluid]]\nparticles = { file = '" + file + "'" +
                   more + " }",
               {"dimensions=" + std::to_string(dimensions)})
      .fluids.at(0);
}

void expect_two_particles(const std::string& file, const std::string& bytes) {
  write(file, bytes);
  const Fluid fluid = fluid_from(file);
  EXPECT_THAT(fluid.cloud->positions, ElementsAre(Vector{1, 2, 3}, Vector{4, 5, 6})) << bytes;
  EXPECT_THAT(fluid.cloud->velocities, ElementsAre(Vector{7, 0, 0}, Vector{8, 0, 0})) << bytes;
}

void expect_bad(const std::string& file, const std::string& bytes, const std::string& phrase) {
  write(file, bytes);
  EXPECT_TRUE(refuses([&] { fluid_from(file); }, absolute(file), phrase)) << bytes;
}

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number));
  for (auto first = bytes.begin(); big_endian && first != bytes.end(); first += sizeof(Number)) {
    std::reverse(first, first + sizeof(Number));
  }
  return bytes;
}

/// As ParaView lays it out, with notes inside the arrays.
std::string appended_vtu(const std::string& attributes, int offset, const std::string& encoding,
                         const std::string& data) {
  return R"(<VTKFile type="UnstructuredGrid" )" + attributes + R"(><UnstructuredGrid>
<Piece NumberOfPoints="2" NumberOfCells="0">
<Points><DataArray type="Int8" NumberOfComponents="3" format="appended" offset="0">
<InformationKey name="L2_NORM_RANGE"/></DataArray></Points>
<PointData><DataArray type="Int16" Name="Velocity" NumberOfComponents="3" format="appended" offset=")" +
         std::to_string(offset) +
         "\"/></PointData></Piece></UnstructuredGrid>\n<AppendedData encoding=\"" + encoding +
         "\">\n  _" + data + "\n</AppendedData></VTKFile>";
}

std::string raw_arrays(bool big_endian) {
  return bytes_of<std::uint32_t>({6}, big_endian) + "\1\2\3\4\5\6" +
         bytes_of<std::uint32_t>({12}, big_endian) +
         bytes_of<std::int16_t>({7, 0, 0, 8, 0, 0}, big_endian);
}

std::string ply(const std::string& format, const std::string& data) {
  return "ply\r\nformat " + format + R"( 1.0
comment two particles
element camera 1
property list float float view
element vertex 2
property float x
property float y
property float z
property float u
property float vx
end_header
)" + data;
}

TEST_F(ParticleFile, IsCsvWithPlainOrParaViewsHeadings) {
  expect_two_particles("a.csv", "x,y,z,vx\n1,2,3,7\n4,5,6,8\n");
  expect_two_particles("a.CSV", "X (m);Y (m);Z (cm);u [m/s]\n1;2;300;7,0\n4;5;600;8,0\n");
  expect_two_particles(
      "a.csv", R"("id","velocity:0","velocity:1","velocity:2","Points:0","Points:1","Points:2"
0,7,0,0,1,2,3
1,8,0,0,4,5,6)");
}

TEST_F(ParticleFile, IsPlyInTextOrBytes) {
  const std::vector<float> numbers{2, 9, 9, 1, 2, 3, 9, 7, 4, 5, 6, 9, 8};
  expect_two_particles("a.ply", ply("ascii", "2 9 9\n1 2 3 9 7\r\n4 5 6 9 8"));
  expect_two_particles("a.ply", ply("binary_little_endian", bytes_of(numbers)));
  expect_two_particles("a.ply", ply("binary_big_endian", bytes_of(numbers, true)));
}

TEST_F(ParticleFile, IsVtuWithAppendedData) {
  expect_two_particles("a.vtu", appended_vtu("", 10, "raw", raw_arrays(false)));
  expect_two_particles("a.vtu",
                       appended_vtu("byte_order='BigEndian'", 10, "raw", raw_arrays(true)));
  expect_two_particles("a.vtu",
                       appended_vtu("", 16, "base64", "BgAAAA==AQIDBAUGDAAAAA==BwAAAAAACAAAAAAA"));
}

TEST_F(ParticleFile, IsAFrameOfAnEarlierRun) {
  write_frame("a.vtu",
              {.ids = {0},
               .positions = {{1, 2, 0}},
               .velocities = {{3, 4, 0}},
               .densities = {1},
               .pressures = {0}},
              0.5);
  const Fluid fluid = fluid_from("a.vtu", "", 2);
  EXPECT_THAT(fluid.cloud->velocities, ElementsAre(Vector{3, 4, 0}));
  EXPECT_EQ(std::get<Box>(fluid.shape).min, (Vector{0.75, 1.75, 0}));
  EXPECT_EQ(std::get<Box>(fluid.shape).max, (Vector{1.25, 2.25, 0}));
}

TEST_F(ParticleFile, IsScaledThenTurnedThenMoved) {
  write("a.csv", "x,y,z,vz\n1,0,3,1\n");
  const Fluid fluid =
      fluid_from("a.csv", ", scale = [2, 1, 4], rotate = [-90, 0, 90], translate = [20, 0]", 2);
  EXPECT_THAT(fluid.cloud->positions.at(0), Pointwise(DoubleNear(1e-12), Vector{8, 2, 0}));
  EXPECT_THAT(fluid.cloud->velocities.at(0), Pointwise(DoubleNear(1e-12), Vector{-4, 0, 0}));
  EXPECT_TRUE(refuses([] { fluid_from("a.csv", "", 2); }, "a.toml:4", "bring its z to 0"));
}

TEST_F(ParticleFile, IsRefusedWithTheCause) {
  const std::string whole = appended_vtu("", 10, "raw", raw_arrays(false));
  expect_bad("a.vtu", whole.substr(0, 100), "not whole XML");
  expect_bad("a.vtu", whole.substr(0, whole.size() - 30), R"("velocity" is missing, cut short)");
  expect_bad("a.vtu", appended_vtu("", 9999, "raw", raw_arrays(false)), "cut short");
  expect_bad("a.vtu",
             appended_vtu("compressor='vtkZLibDataCompressor'", 10, "raw", raw_arrays(false)),
             "damaged");
  expect_bad("a.vtu", appended_vtu("compressor='vtkLZ4DataCompressor'", 0, "raw", ""), "with zlib");
  expect_bad("a.vtp",
             "<VTKFile type='PolyData'><PolyData><Piece NumberOfPoints='300000000'/>"
             "<Piece NumberOfPoints='300000000'/></PolyData></VTKFile>",
             "at most 500 million");
  expect_bad("a.ply", ply("binary_big_endian", bytes_of<float>({0, 1, 2})), "cut short");
  expect_bad("a.ply", "ply\nelement vertex 99999999999999\nend_header\n", "a count");
  expect_bad("a.csv", "x,y\n1,2\n", "have no z");
  expect_bad("a.abc", "", ".vtu, .ply, .bgeo or .csv");
  write("a.ply", ply("ascii", "0\n1 2 3 9 7\n4 5 nan 9 8"));
  EXPECT_TRUE(refuses([] { fluid_from("a.ply"); }, "a.toml:4", "particle 1 has the position"));
  write("a.ply", ply("ascii", "0\n1 2 3 9 7\n4 5 6,5 9 8"));
  EXPECT_TRUE(refuses([] { fluid_from("a.ply"); }, absolute("a.ply:15"), "not a number"));
}

}  // namespace
}  // namespace riada
