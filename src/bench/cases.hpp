#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "riada/simulation.hpp"

namespace riada::bench {

struct Options {
  RunOptions run;
  std::vector<std::string> settings;          ///< Changes to every case's scene.
  std::optional<std::filesystem::path> data;  ///< The folder of the measured heights.
};

struct Figure {
  std::string name;
  double value = 0;
};

struct Result {
  std::vector<Figure> figures;
  std::vector<PassTime> passes;
  std::string fault;  ///< Why the figures do not count. Empty if the result passed its check.
};

struct Case {
  std::string name;
  std::string description;
  bool small = false;  ///< A CPU takes it in under a minute.
  std::function<Result(const Options&)> run;
};

std::vector<Case> cases();

/// The times to solution of marin.
Result solve_marin(double spacing, const Options& options);

/// The median time to index side³ points and write their lists, in the points' own order.
Result find_lists(int side, double radius, IndexKind kind, const Options& options);

/// The case's own settings, and then the user's.
std::vector<std::string> settings_of(std::vector<std::string> own, const Options& options);

}  // namespace riada::bench
