#pragma once

#include <map>
#include <string>

#include "io/output_folder.hpp"
#include "riada/scene.hpp"

namespace riada {

/// A run's own copy of its scene. Long tables would take that past the limit of a scene file, so
/// each gets a file of its own, named after its contents.
struct ResolvedScene {
  ResolvedScene(Scene scene, const OutputFolder& folder);

  std::string text;
  std::map<std::filesystem::path, std::string> tables;
};

}  // namespace riada
