#include <filesystem>
#include <set>

#include "helpers.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;

using SceneFile = InWorkingFolder;

void expect_refused(const std::string& path, const std::string& phrase) {
  EXPECT_TRUE(refuses([&] { load_scene(path); }, path, phrase));
}

TEST_F(SceneFile, ReadsTheSameWithBomCrlfAndAccentsInThePath) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : minimal) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  write("río añil.toml", windows);
  const Scene scene = load_scene("río añil.toml");
  EXPECT_EQ(scene.spacing, 0.1);
  EXPECT_EQ(scene.duration, 2);
  EXPECT_EQ(std::get<Box>(scene.fluids.at(0).shape).max, (Vector{1, 2, 3}));
  EXPECT_EQ(scene.fluids.at(0).source, "río añil.toml:3");
}

TEST_F(SceneFile, EveryExampleIsBuiltInAndValid) {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator(RIADA_EXAMPLES)) {
    if (file.extension() != ".toml") continue;
    names.insert(file.stem());
    EXPECT_EQ(load_scene(file.stem()).spacing, load_scene(file).spacing) << file;
  }
  EXPECT_EQ(example_names(), std::vector(names.begin(), names.end()));
}

TEST_F(SceneFile, AFileWinsOverAnExample) {
  write("marin", minimal);
  EXPECT_EQ(load_scene("marin").spacing_source, "marin:1");
}

TEST_F(SceneFile, AnExampleWinsOverAFolder) {
  fs::create_directory("marin");
  EXPECT_EQ(load_scene("marin", {"duration=0.5"}).duration, 0.5);
}

TEST_F(SceneFile, AnUnknownNameListsTheExamples) { expect_refused("nowhere", "marin"); }

TEST_F(SceneFile, NamesWhatIsNoScene) {
  fs::create_directory("results");
  expect_refused("results", "folder");
  write("wide.toml", std::string("\xFF\xFE#\0\n\0", 6));
  expect_refused("wide.toml", "UTF-16");
  write("huge.toml", minimal + std::string(4 << 20, '\n'));
  expect_refused("huge.toml", "4 MiB");
  fs::create_symlink("loop.toml", "loop.toml");
  expect_refused("loop.toml", "that you can read");
}

}  // namespace
}  // namespace riada
