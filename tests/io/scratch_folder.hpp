#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace riada {

/// Gives each test an empty folder of its own.
class InScratchFolder : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "riada-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path folder;
};

}  // namespace riada
