#include "io/checkpoint.hpp"

#include <gmock/gmock.h>

#include "io/input_file.hpp"
#include "io/safetensors.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"
#include "scratch_folder.hpp"

namespace riada {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view scene_text = R"(spacing = 0.1
duration = 2
[[fluid]]
particles.positions = [[1, 2, 3]]
[[solid]]
name = "paddle"
box = { min = [0, 0, 0], max = [1, 1, 1] }
motion = { time = [0, 1], x = [0, 2] }
)";

const Tensors state{{"a", {std::vector<float>{1, 2, 3}, 3}},
                    {"leg", {std::vector<double>{1, 0}}},
                    {"c", {std::vector<std::uint32_t>{}, 4}},
                    {"d", {std::vector<std::int64_t>{-1, 1LL << 60}}}};

class Checkpoint : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    file = folder / "checkpoint.safetensors";
    write_checkpoint(file, parse_scene(scene_text, "a.toml"), state);
  }

  Tensors read(const std::vector<std::string>& settings = {}) const {
    return read_checkpoint(file, parse_scene(scene_text, "a.toml", settings));
  }

  void expect_refused(const std::vector<std::string>& settings, const std::string& phrase) const {
    EXPECT_THAT([&] { read(settings); }, ThrowsMessage<InputError>(HasSubstr(phrase)));
  }

  void replace_file(const std::string& bytes) const {
    std::filesystem::remove(
        file);  // Writing over a file makes some file systems wait for the disk.
    std::ofstream(file, std::ios::binary) << bytes;
  }

  /// The file becomes these arrays of a header of format 1, and 8 bytes of data.
  void expect_arrays_refused(const std::string& arrays, const std::string& phrase) const {
    const std::string header =
        R"({"__metadata__":{"checksum":"0123456789abcdef","riada_format":"1"},)" + arrays + "}";
    const std::uint64_t size = header.size();
    replace_file(std::string(reinterpret_cast<const char*>(&size), sizeof size) + header +
                 "12345678");
    expect_refused({}, phrase);
  }

  std::filesystem::path file;
};

TEST_F(Checkpoint, KeepsEveryNumber) {
  const Tensors found = read();
  ASSERT_EQ(found.size(), state.size());
  for (const auto& [name, tensor] : state) {
    EXPECT_EQ(found.at(name).numbers, tensor.numbers) << name;
    EXPECT_EQ(found.at(name).width, tensor.width) << name;
  }
}

TEST_F(Checkpoint, IsRefusedIfAnyByteIsAlteredCutOrAdded) {
  const std::string whole = read_input(file, 1 << 20);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string altered = whole;
    altered[i] ^= 1;
    replace_file(altered);
    expect_refused({}, "the checkpoint is");
    replace_file(whole.substr(0, i));
    expect_refused({}, "cut short");
  }
  replace_file(whole + ' ');
  expect_refused({}, "too long");
}

TEST_F(Checkpoint, OfALaterFormatSaysSo) {
  std::string bytes = read_input(file, 1 << 20);
  write_whole(file, bytes.replace(bytes.find(R"(format":"1")") + 9, 1, "2"));
  expect_refused({}, R"(of format "2")");
}

TEST_F(Checkpoint, WithAnUnsoundHeaderIsRefusedBeforeItTakesMemory) {
  const auto array = [](const std::string& dtype, const std::string& shape,
                        const std::string& offsets) {
    return R"("a":{"dtype":")" + dtype + R"(","shape":)" + shape + R"(,"data_offsets":)" + offsets +
           "}";
  };
  expect_arrays_refused(array("F64", "[1,1]", "[0,8]"), "checksum");
  expect_arrays_refused(array("F16", "[4,1]", "[0,8]"), "the type or the shape");
  expect_arrays_refused(array("F64", "[1,0]", "[0,8]"), "the type or the shape");
  expect_arrays_refused(array("F64", "[1,2305843009213693953]", "[0,8]"), "the type or the shape");
  expect_arrays_refused(array("F64", "[1000000000000,1]", "[0,8000000000000]"), "cut short");
  expect_arrays_refused(array("F64", "[1,1]", "[-8,0]"), "overlap");
  expect_arrays_refused(R"("a":7)", "its header");
  const std::string deep = std::string(200'000, '[') + std::string(200'000, ']');
  expect_arrays_refused(array("F64", deep, "[0,8]"), "its header has too many entries");
  write_tensors(file, {{"scene", R"({"dimensions":)" + deep + R"(,"b":1})"}, {"table_rows", "[]"}},
                state);
  expect_refused({}, "dimensions is 3");
  write_tensors(file, {}, state);
  expect_refused({}, "its scene");
}

TEST_F(Checkpoint, GoesOnWithChangesThatLeaveThePastAsItWas) {
  EXPECT_NO_THROW(read({"duration=5", "output.frame_interval=0", "solver.neighbors=hash",
                        "solid.0.name=other", "probe.0={name='p',at=[0,0,0]}"}));
  EXPECT_NO_THROW(read({"solid.0.motion={time=[0,1,2],x=[0,2,9]}"}));
  write_whole(folder / "m.csv", "t,x (cm)\n0,0\n1,200\n");
  write_whole(folder / "p.csv", "x,y,z\n1,2,3\n");
  EXPECT_NO_THROW(read({"solid.0.motion={file='" + (folder / "m.csv").string() + "'}",
                        "fluid.0.particles={file='" + (folder / "p.csv").string() + "'}"}));
}

TEST_F(Checkpoint, RefusesNewRowsThatBendATableWhereItIs) {
  for (const double time : {0.5, 1.5}) {
    write_checkpoint(file, parse_scene(scene_text, "a.toml"), {{"leg", {std::vector{time, 0.0}}}});
    expect_refused({"solid.0.motion={time=[0,1,2],x=[0,2,9]}"}, "last row was at 1 s");
  }
}

TEST_F(Checkpoint, NamesTheKeyThatDiffers) {
  expect_refused({"spacing=0.2"}, "spacing is 0.2, but 0.1 in the checkpoint");
  expect_refused({"solver.sound_speed=9"}, "solver.sound_speed is 9.0, but absent");
  expect_refused({"solid.0.box.max.1=2"}, "solid.0.box.max is [1.0,2.0,1.0], but [1.0,1.0,1.0]");
  expect_refused({"solid=[]"}, "solid is absent, but a list of 1");
  expect_refused({"solid.0.motion={time=[0,1,2],x=[0,3,9]}"}, "solid.0.motion has other contents");
  expect_refused({"fluid.0.particles.translate=[1,0,0]"}, "fluid.0.particles has other contents");
}

}  // namespace
}  // namespace riada
