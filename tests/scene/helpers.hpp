#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "../io/scratch_folder.hpp"
#include "riada/error.hpp"
#include "riada/scene.hpp"

namespace riada {

/// The least that a scene needs, in four lines.
inline const std::string minimal = R"(spacing = 0.1
duration = 2
[[fluid]]
box = { min = [0, 0, 0], max = [1, 2, 3] }
)";

/// The same in 2D, in five.
inline const std::string flat = R"(dimensions = 2
spacing = 0.1
duration = 2
[[fluid]]
box = { min = [0, 0], max = [1, 2] }
)";

/// Runs each test in an empty working folder.
class InWorkingFolder : public InScratchFolder {
 protected:
  void SetUp() override {
    InScratchFolder::SetUp();
    std::filesystem::current_path(folder);
  }

  void TearDown() override {
    std::filesystem::current_path(home_);
    InScratchFolder::TearDown();
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
};

inline void write(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

/// What messages call a file that a scene names.
inline std::string absolute(const std::string& name) {
  return std::filesystem::current_path() / name;
}

inline Scene parse(const std::string& text, const std::vector<std::string>& settings = {}) {
  return parse_scene(text, "a.toml", settings);
}

/// Whether `read` throws an InputError that blames `source` and holds `phrase`.
template <class Read>
testing::AssertionResult refuses(Read read, const std::string& source, const std::string& phrase) {
  try {
    read();
  } catch (const InputError& error) {
    const std::string message = error.what();
    const bool matches =
        message.starts_with(source + ": ") && message.find(phrase) != std::string::npos;
    return testing::AssertionResult(matches) << message;
  }
  return testing::AssertionFailure() << "accepted";
}

inline void expect_refused(const std::string& text, int line, const std::string& phrase) {
  EXPECT_TRUE(refuses([&] { parse(text); }, "a.toml:" + std::to_string(line), phrase)) << phrase;
}

}  // namespace riada
