#pragma once

#include <string>
#include <vector>

#include "riada/scene.hpp"

namespace riada::lab {

/// A scene that the browser can simulate, at a choice of particle counts.
struct Preset {
  std::string name;
  std::string title;
  Scene scene;
  std::size_t own_count = 0;        ///< At the scene's own spacing. With emitters, the most.
  std::vector<std::size_t> counts;  ///< Nominal and ascending.

  /// The scene with the spacing that gives about `count` particles.
  [[nodiscard]] Scene at(std::size_t count) const;
};

/// The most particles that are sent to a browser to simulate.
constexpr std::size_t most_played = 2'000'000;

/// Those of examples/lab. The first one opens.
std::vector<Preset> built_in_presets();
std::vector<std::string> preset_names();

/// Offers a user's scene at its own count if that is within the limit, and at the usual counts
/// that are neither much finer nor too coarse for its shapes. Throws InputError.
Preset preset_of(const std::string& title, const Scene& scene);

/// As `load_scene`, but it knows the presets too.
Scene load_lab_scene(const std::string& source, const std::vector<std::string>& settings);

}  // namespace riada::lab
