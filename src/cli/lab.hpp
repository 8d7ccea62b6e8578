#pragma once

#include <optional>
#include <string>
#include <vector>

#include "riada/simulation.hpp"

namespace riada {

/// The arguments of `riada lab`.
struct LabRequest {
  std::string source;  ///< A scene, a run's folder, or empty.
  std::vector<std::string> settings;
  bool live = false;
  RunOptions options;
  int port = 0;
  bool no_open = false;
  std::optional<std::string> site_folder;
};

/// Serves until Ctrl-C, or exports. Throws InputError.
void run_lab(const LabRequest& request);

}  // namespace riada
