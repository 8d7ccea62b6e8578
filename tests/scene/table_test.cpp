// Tables as spreadsheets save them.

#include <gmock/gmock.h>

#include <numbers>

#include "helpers.hpp"

namespace riada {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::Pointwise;

using TableFile = InWorkingFolder;

const std::string disc = flat + "[[solid]]\nsphere = { center = [0, 0], radius = 1 }\n";

Solid moved_by(const std::string& bytes, const std::string& more = "") {
  write("m.csv", bytes);
  return parse(disc + "motion = { file = 'm.csv'" + more + " }").solids.at(0);
}

/// At 0 and 0.5 s, x is 0.25 and -1.5 m.
void expect_clean(const std::string& bytes, const std::string& more = "") {
  SCOPED_TRACE(bytes);
  const Variation path = moved_by(bytes, more).translation;
  EXPECT_THAT(path.times, ElementsAre(0, DoubleEq(0.5)));
  EXPECT_THAT(path.values, ElementsAre(Pointwise(DoubleEq(), Vector{0.25}),
                                       Pointwise(DoubleEq(), Vector{-1.5})));
}

void expect_bad(const std::string& bytes, int line, const std::string& phrase,
                const std::string& more = "") {
  EXPECT_TRUE(
      refuses([&] { moved_by(bytes, more); }, absolute("m.csv:" + std::to_string(line)), phrase))
      << bytes;
}

std::string utf16(std::u16string_view text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

TEST_F(TableFile, ReadsTheSameHoweverItIsSaved) {
  expect_clean("time,x\n0,0.25\n0.5,-1.5\n");
  expect_clean("\xEF\xBB\xBFTime,X\r\n0,0.25\r\n0.5,-1.5");
  expect_clean("time,x\r0,0.25\r0.5,-1.5\r");
  expect_clean(utf16(u"\uFEFFtime\tx\r\n0\t0,25\r\n0,5\t\u22121,5\r\n"));
  expect_clean("t;x\n0;0,25\n0,5;-1,5\n");
  expect_clean("sep=!\nt!x\n0!0.25\n0.5!-1.5\n");
  expect_clean("\"t\",\"x\"\n\"0\",\"0,25\"\n\"0,5\",\"-1,5\"\n");
  expect_clean("\n,,,\n,t,x,\n,0,0.25,\n\n, 5E-1 , -1.5 ,,\n,,,\n");
  expect_clean("Run 3, tank A\nTime,12:30\n\nt,x\n0,+0.25\n0.5,-1.5\n");
  expect_clean("x,note,t\n0.25,\"a, \"\"b\"\"\nc\",0\n-1.5,,0.5\n");
  expect_clean("# t x\n0   0.25\n# a remark\n0.5\t-1.5\n");
}

TEST_F(TableFile, HonoursUnits) {
  for (const std::string headings :
       {"t (ms),x (mm)", "t [ms],x [mm]", "t/ms,x/mm", "t（ms）,x（mm）", "t_ms,x_mm",
        "TIME MS,X MM", "t,x\nms,mm", "t,x\n(ms),[mm]"}) {
    expect_clean(headings + "\n0,250\n500,-1500\n");
  }
  const std::string rows = "\n0,0,1\n1,2,1\n";
  const auto angle = [&](const std::string& headings) {
    return moved_by(headings + rows).rotation.values.back()[2];
  };
  EXPECT_DOUBLE_EQ(angle("t_s,angle_rad,angular_velocity_rad_per_s"), 360 / std::numbers::pi);
  EXPECT_EQ(angle("t,rz (°),other"), 2);
  EXPECT_EQ(angle("t,rz (\xB0),other"), 2);
}

TEST_F(TableFile, GivesTheColumnsThatAreChosen) {
  expect_clean("Zeit (s),y,Weg_cm\n0,7,25\n0.5,8,-150\n",
               ", columns = { time = 'zeit (s)', x = 'Weg_cm' }");
  expect_clean("Zeit,x\n0,0.25\n0.5,-1.5\n", ", columns.time = 'Zeit'");
  expect_bad("t,x\n0,0\n1,1\n", 1, R"(no heading "surge"; choose among t, x)",
             ", columns.x = 'surge'");
}

TEST_F(TableFile, RefusesAUnitThatItCannotHonour) {
  const std::string rows = "\n0,0\n1,1\n";
  expect_bad("t,x (furlong)" + rows, 1, R"(cannot be in "furlong")");
  expect_bad("t,x_furlong" + rows, 1, "no known unit");
  expect_bad("t,x{mm}" + rows, 1, "no known unit");
  expect_bad("t,x_rad" + rows, 1, R"(cannot be in "rad")");
  expect_bad("t,x (mm)\ns,cm" + rows, 1, "give it one unit");
  expect_bad("t,roll_rad_per_s" + rows, 1, "cannot be in", ", columns.rz = 'roll_rad_per_s'");
  expect_bad("t,surge mm raw" + rows, 1, "may be its unit", ", columns.x = 'surge mm raw'");
}

TEST_F(TableFile, RefusesWhatIsAmbiguous) {
  expect_bad("t,x\n0,0,25\n", 2, "decimal commas");
  expect_bad("t;x\n0;0,25\n1;1.500\n", 3, "another decimal mark");
  expect_bad("t\tx\n0\t0\n1\t1,500\n", 3, "decimals or thousands");
  expect_bad("t;x\n0;0\n1;1.500\n", 3, "decimals or thousands");
  expect_bad("t,x,X (mm)\n0,0,0\n1,1,1\n", 1, "the same thing");
}

TEST_F(TableFile, NamesTheLineOfABadCell) {
  expect_bad("t,x,note\n0,0,\"a\nb\"\n1,#N/A\n", 4, R"(under "x" is "#N/A")");
  expect_bad("t,x\n0,0\n1,\n", 3, "is empty");
  expect_bad("t,x\n0,nan\n1,1\n", 2, R"(is "nan")");
  expect_bad("t,x\n0,1e9\n1,1\n", 2, "a number from");
  expect_bad("t,x\n0,0\n\n1,1\n1,2\n", 5, "make the times rise");
  expect_bad("t,x\n", 1, "no numbers");
  expect_bad("0,0\n1,1\n", 1, R"(no row has the heading "time")");
  EXPECT_TRUE(refuses([] { moved_by(std::string("PK\3\4\0", 5)); }, absolute("m.csv"), "as CSV"));
}

TEST_F(TableFile, IsRefusedAtTheFirstRowPastTheLimit) {
  std::string rows = "t,x\n";
  for (int row = 0; row <= 1'000'000; ++row) rows += std::to_string(row) + ",0\n";
  EXPECT_TRUE(
      refuses([&] { moved_by(rows + "never,read\n"); }, absolute("m.csv:1000002"), "give fewer"));
}

TEST_F(TableFile, PassesQuicklyOverALongTitle) {
  expect_clean(std::string(1'000'000, '-') + "\nt,x\n0,0.25\n0.5,-1.5\n");
}

TEST_F(TableFile, GivesGravityAndSpeedsInTheirUnits) {
  std::filesystem::create_directory("río 1");
  write("río 1/a.csv", "t,gx (g),y (cm/s²),speed [mm/s]\n0,0,0,0\n1,2,300,400\n");
  write("río 1/a.toml", flat + R"([gravity_variation]
file = "a.csv"
[[emitter]]
disc = { center = [0, 0], radius = 1 }
direction = [1, 0]
speed.file = "a.csv")");
  const Scene scene = load_scene("río 1/a.toml");
  EXPECT_EQ(scene.gravity_variation.file, absolute("río 1/a.csv"));
  EXPECT_EQ(scene.gravity_variation.values.back(), (Vector{2 * 9.80665, 3, 0}));
  EXPECT_EQ(scene.emitters.at(0).variation.values.back(), (Vector{0.4, 0, 0}));
}

}  // namespace
}  // namespace riada
