#include <gmock/gmock.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <sstream>

#include "io/frame_reader.hpp"
#include "io/input_file.hpp"
#include "io/output_folder.hpp"
#include "io/series.hpp"
#include "io/summary.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"
#include "scratch_folder.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

using WholeFile = InScratchFolder;
using Frames = InScratchFolder;
using Folder = InScratchFolder;
using SeriesFile = InScratchFolder;
using SummaryFile = InScratchFolder;

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& path : fs::recursive_directory_iterator(folder)) {
    if (!fs::is_directory(path)) names.push_back(path.lexically_relative(folder));
  }
  return names;
}

std::string from_base64(std::string_view text) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  EXPECT_EQ(text.size() % 4, 0);
  std::string bytes;
  std::size_t bits = 0;
  for (std::size_t i = 0; i < text.size() && text[i] != '='; ++i) {
    bits = bits << 6 | digits.find(text[i]);
    if (i % 4 > 0) bytes += static_cast<char>(bits >> (6 - i % 4 * 2));
  }
  return bytes;
}

/// The array `name` of a VTU file.
template <class Value>
std::vector<Value> array_in(const std::string& file, const std::string& name) {
  const std::size_t start = file.find('>', file.find("Name=\"" + name)) + 1;
  const std::string bytes = from_base64(file.substr(start, file.find('<', start) - start));
  std::uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  EXPECT_EQ(bytes.size(), sizeof size + size);
  std::vector<Value> values(size / sizeof(Value));
  bytes.copy(reinterpret_cast<char*>(values.data()), size, sizeof size);
  return values;
}

Frame row_of(std::uint32_t count, double start) {
  Frame frame;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto number = static_cast<float>(i);
    frame.ids.push_back(count - i);
    frame.positions.push_back({start + i / 1024.0, 2, 3});
    frame.velocities.push_back({number, -number, 1});
    frame.densities.push_back(1000 + number);
    frame.pressures.push_back(-number);
  }
  return frame;
}

TEST_F(WholeFile, AppearsOnlyOnceItIsComplete) {
  write_whole(folder / "a", [&](std::ostream& file) {
    file << "text" << std::flush;
    EXPECT_FALSE(fs::exists(folder / "a"));
  });
  EXPECT_EQ(read(folder / "a"), "text");
  EXPECT_THAT(files_in(folder), UnorderedElementsAre("a"));
}

TEST_F(WholeFile, AFailedWriteKeepsTheEarlierFile) {
  write_whole(folder / "a", "old");
  const auto fail = [](std::ostream& file) { (file << "new").setstate(std::ios::badbit); };
  EXPECT_THAT([&] { write_whole(folder / "a", fail); },
              ThrowsMessage<RunError>(HasSubstr((folder / "a").string())));
  EXPECT_EQ(read(folder / "a"), "old");
  EXPECT_THAT(files_in(folder), UnorderedElementsAre("a"));
}

TEST_F(Frames, HoldEveryArrayAtAnyLength) {
  using Floats = std::array<float, 3>;
  for (const std::uint32_t count : {0, 1, 2, 12'286, 30'000}) {
    const Frame frame = row_of(count, 0);
    write_frame(folder / "a.vtu", frame, 0.1);
    const std::string file = read(folder / "a.vtu");

    std::vector<std::int32_t> ends(std::max(count, 1U));  // An empty frame has one empty cell.
    std::iota(ends.begin(), ends.end(), count > 0 ? 1 : 0);
    std::vector<Vector> positions;
    for (const auto& [x, y, z] : array_in<Floats>(file, "position")) positions.push_back({x, y, z});
    EXPECT_EQ(positions, frame.positions);
    EXPECT_THAT(array_in<std::uint32_t>(file, "id"), testing::ElementsAreArray(frame.ids));
    EXPECT_EQ(array_in<Floats>(file, "velocity"), frame.velocities);
    EXPECT_EQ(array_in<float>(file, "density"), frame.densities);
    EXPECT_EQ(array_in<float>(file, "pressure"), frame.pressures);
    EXPECT_EQ(array_in<std::int32_t>(file, "offsets"), ends);
  }
}

TEST_F(Frames, AreReadBackWithTheirPoses) {
  for (const std::uint32_t count : {0, 5}) {
    Frame frame = row_of(count, 0);
    frame.time = 0.25;
    frame.poses = {{}, {.center = {0.1, 2, 3}, .angular_velocity = {4, 5, 6}}};
    write_frame(folder / "a.vtu", frame, 0.1);
    const Frame found = read_frame(folder / "a.vtu");
    EXPECT_EQ(found.time, 0.25);
    EXPECT_EQ(found.ids, frame.ids);
    EXPECT_EQ(found.positions, frame.positions);
    EXPECT_EQ(found.velocities, frame.velocities);
    EXPECT_EQ(found.poses.at(1).center, frame.poses[1].center);
    EXPECT_EQ(found.poses.at(1).angular_velocity, frame.poses[1].angular_velocity);
  }
}

TEST_F(Frames, AreJoinedFromPiecesWithWideIdsAndMaterials) {
  const OutputFolder output(folder);
  const std::vector pieces{output.piece(3, 0), output.piece(3, 2)};
  Frame piece = row_of(2, 0);
  piece.materials = {1, 0};
  write_piece(pieces[0], piece);
  piece.ids = {5'000'000'000, 7};
  write_piece(pieces[1], piece);
  write_piece_list(output.piece_list(3), 0.25, true, pieces);

  EXPECT_EQ(output.frame_files().at(3), output.piece_list(3));
  EXPECT_EQ(read_frame_time(output.piece_list(3)), 0.25);
  const Frame found = read_joined(read_pieces(output.piece_list(3)));
  EXPECT_THAT(found.ids, testing::ElementsAre(2, 1, 5'000'000'000, 7));
  EXPECT_THAT(found.materials, testing::ElementsAre(1, 0, 1, 0));
  EXPECT_EQ(found.positions.at(3), piece.positions[1]);

  write_whole(pieces[0].parent_path() / "mine.txt", "");
  output.clear_from(3);
  EXPECT_THAT(files_in(folder), UnorderedElementsAre("frames/000003/mine.txt"));
}

TEST_F(Frames, AreRefusedIfTheirPiecesDoNotFit) {
  const auto refusal = [](const char* words) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
  };
  const std::vector pieces{folder / "a.vtu", folder / "b.vtu"};
  Frame piece = row_of(2, 0);
  write_piece(pieces[0], piece);
  piece.materials = {200, 0};
  write_piece(pieces[1], piece);
  EXPECT_THAT([&] { read_joined(pieces); }, refusal("only some pieces"));

  std::string bytes = read_input(pieces[1], 1 << 20);
  write_whole(pieces[1], bytes.erase(bytes.rfind("UInt8", bytes.find("material") + 20), 1));
  EXPECT_THAT([&] { read_frame(pieces[1]); }, refusal(R"("material" is out of range)"));

  write_piece_list(folder / "a.pvtu", 0, false, std::vector{pieces[0], pieces[0]});
  EXPECT_THAT([&] { read_pieces(folder / "a.pvtu"); }, refusal("twice"));
}

TEST_F(Frames, KeepDoublePositionsFarFromTheOrigin) {
  const Frame frame = row_of(3, 1000.0001);
  write_frame(folder / "a.vtu", frame, 0.005);
  const std::string file = read(folder / "a.vtu");
  EXPECT_THAT(file, HasSubstr(R"(type="Float64" Name="position")"));
  EXPECT_EQ(array_in<Vector>(file, "position"), frame.positions);
}

TEST_F(Frames, AreListedByRelativePathAndRoundTime) {
  const OutputFolder output(folder);
  write_frame_list(output.frame_list(), {{ListedFrame{3 * 0.1, output.frame(3)}}});
  EXPECT_THAT(read(output.frame_list()),
              HasSubstr(R"(<DataSet timestep="0.3" file="frames/000003.vtu"/>)"));
}

TEST_F(Folder, LosesAnEarlierRunAndKeepsTheUsersFiles) {
  const OutputFolder output(folder / "new/run");
  const auto claim = output.claim();
  for (const char* name : {"scene.toml", "frames/mine.vtu", "frames/12.vtu"}) {
    write_whole(output.root() / name, "");
  }
  EXPECT_FALSE(output.holds_run());

  for (const char* name :
       {"frames/000007.vtu", "frames/1000000.vtu.part", "frames.pvd", "probes.csv.part",
        "summary.json", "preview.png", "solids/000003.vtu", "solids/fixed.vtu", "solids.pvd",
        "poses.csv", "checkpoint.safetensors"}) {
    write_whole(output.root() / name, "");
    EXPECT_TRUE(output.holds_run()) << name;
    output.clear();
  }
  EXPECT_THAT(files_in(output.root()),
              UnorderedElementsAre("scene.toml", "frames/mine.vtu", "frames/12.vtu"));
}

TEST_F(Folder, TakesOneRunAtATime) {
  const OutputFolder output(folder);
  auto claim = output.claim();
  EXPECT_THAT([&] { return output.claim(); }, ThrowsMessage<InputError>(HasSubstr("another run")));
  claim.reset();
  EXPECT_NE(output.claim(), nullptr);
}

TEST_F(Folder, CannotBeAFile) {
  write_whole(folder / "a", "");
  EXPECT_THAT([&] { return OutputFolder(folder / "a").claim(); },
              ThrowsMessage<InputError>(HasSubstr("as the output folder")));
}

Series with_probes(int dimensions, const std::vector<std::pair<std::string, ProbeType>>& probes) {
  Scene scene;
  scene.dimensions = dimensions;
  for (const auto& [name, type] : probes) scene.probes.push_back({name, type});
  return Series(probe_columns(scene));
}

TEST(ProbeTable, GivesAVectorAColumnForEachAxis) {
  Series flat = with_probes(2, {{"H", ProbeType::torque}, {"v", ProbeType::velocity}});
  flat.add_row(3 * 0.1, {{0.5, -1, 1e-12}});
  EXPECT_EQ(flat.text(), "time,H,v_x,v_y\n0.3,0.5,-1,1e-12\n");
  EXPECT_EQ(with_probes(3, {{"v", ProbeType::torque}}).text(), "time,v_x,v_y,v_z\n");
}

TEST(ProbeTable, KeepsNamesText) {
  const Series table(with_probes(2, {{"a,b", ProbeType::velocity},
                                     {"3\" pipe", ProbeType::pressure},
                                     {"=1+1", ProbeType::height}}));
  EXPECT_EQ(table.text(), "time,\"a,b_x\",\"a,b_y\",\"3\"\" pipe\",'=1+1\n");
}

TEST_F(SeriesFile, GoesOnUnderOtherColumns) {
  Series earlier({"a,b", "=c", "d"});
  for (const double time : {0, 1, 2}) earlier.add_row(time, {{1, 0.1 + time, 3}});
  write_whole(folder / "a.csv", earlier.text());
  const auto early = [](double time) { return time < 2; };

  Series later({"=c", "new", "a,b"});
  EXPECT_TRUE(later.add_rows(folder / "a.csv", early));
  EXPECT_EQ(later.text(), "time,'=c,new,\"a,b\"\n0,0.1,nan,1\n1,1.1,nan,1\n");
  EXPECT_FALSE(Series({"d", "a,b", "=c"}).add_rows(folder / "a.csv", early));

  write_whole(folder / "a.csv", "time,d\n0,1\n1\n");
  EXPECT_THAT([&] { later.add_rows(folder / "a.csv", early); },
              ThrowsMessage<InputError>(HasSubstr("a.csv:3")));
}

TEST(PoseTable, HasColumnsForTheSolidsThatMove) {
  Scene scene{.dimensions = 2};
  scene.solids = {{.name = "tank"}, {.velocity = {1, 0, 0}}};
  const Pose pose{.center = {1, 2, 0}, .velocity = {3, 4, 0}, .angular_velocity = {0, 0, 5}};
  EXPECT_THAT(pose_columns(scene), ElementsAre("solid.1_x", "solid.1_y", "solid.1_rz", "solid.1_vx",
                                               "solid.1_vy", "solid.1_wz"));
  EXPECT_THAT(pose_row(scene, {{Pose{}, pose}}), ElementsAre(1, 2, 0, 3, 4, 5));
}

TEST_F(SummaryFile, KeepsEveryBitOfTheHash) {
  Summary summary;
  summary.census = Census{.fluid_particles = 7, .state_hash = 0x0123'4567'89ab'cdef};
  write_summary(folder / "a.json", summary);
  const auto json = nlohmann::json::parse(read(folder / "a.json"));
  EXPECT_EQ(json["status"], "completed");
  EXPECT_EQ(json["fluid_particles"], 7);
  EXPECT_EQ(json["state_hash"], "0123456789abcdef");
}

TEST_F(SummaryFile, OfAFailedRunGivesTheErrorAndNoCounts) {
  Summary summary;
  summary.status = Status::failed;
  summary.error = "cannot write caf\xe9";
  write_summary(folder / "a.json", summary);
  const auto json = nlohmann::json::parse(read(folder / "a.json"));
  EXPECT_EQ(json["status"], "failed");
  EXPECT_EQ(json["error"], "cannot write caf\uFFFD");
  EXPECT_TRUE(json.at("particles_lost").is_null());
}

}  // namespace
}  // namespace riada
