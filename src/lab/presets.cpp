#include "lab/presets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "geometry/filling.hpp"
#include "lab/embedded.hpp"
#include "riada/error.hpp"
#include "riada/simulation.hpp"

namespace riada::lab {
namespace {

struct Listing {
  const char* name;
  const char* title;
  std::size_t most;  ///< Particles.
};

constexpr std::array listings{
    Listing{"pool_2d", "Pool", 96'000},
    Listing{"dam_break_2d", "Dam break", 96'000},
    Listing{"harbor_2d", "Harbour", 48'000},
    Listing{"gel_2d", "Gel", 24'000},
    Listing{"surf_2d", "Surf", 24'000},
    Listing{"layers_2d", "Layers", 24'000},
    Listing{"drops_2d", "Drops", 12'000},
    Listing{"honey_3d", "Honey", 64'000},
    Listing{"dam_break_3d", "Dam break", 1'000'000},
    Listing{"water_3d", "Water", 500'000},
    Listing{"chute_3d", "Chute", 250'000},
    Listing{"gel_3d", "Gel", 125'000},
    Listing{"splash_3d", "Splash", 250'000},
};

/// From what a software adapter can run, up to `most`.
std::vector<std::size_t> usual_counts(int dimensions, std::size_t most) {
  using Counts = std::vector<std::size_t>;
  Counts counts = dimensions == 2 ? Counts{1'000, 3'000, 6'000, 12'000, 24'000, 48'000, 96'000}
                                  : Counts{2'000,   8'000,   16'000,  32'000,   64'000,
                                           125'000, 250'000, 500'000, 1'000'000};
  std::erase_if(counts, [most](std::size_t count) { return count > most; });
  return counts;
}

Scene parse_preset(const std::string& name, const std::vector<std::string>& settings) {
  const std::string path = fmt::format("examples/lab/{}.toml", name);
  return parse_scene(embedded_files().at(path), path, settings);
}

std::size_t estimated_count(const Scene& scene) {
  return static_cast<std::size_t>(std::clamp(estimate_particles(scene), 1.0, 1e18));
}

std::size_t exact_count(const Scene& scene) {
  return survey(scene, {.backend = Backend::cpu}).most_particles;
}

bool fits(const Scene& scene) try {
  return estimated_count(scene) <= most_played && exact_count(scene) <= most_played;
} catch (const InputError&) {
  return false;
}

}  // namespace

Scene Preset::at(std::size_t count) const {
  if (count == own_count) return scene;
  const double share = static_cast<double>(own_count) / static_cast<double>(count);
  const double spacing = scene.spacing * std::pow(share, 1.0 / scene.dimensions);
  Scene scaled = scene;
  scaled.spacing = std::stod(fmt::format("{:.3g}", spacing));
  scaled.solver.time_step.reset();
  return scaled;
}

std::vector<Preset> built_in_presets() {
  std::vector<Preset> presets;
  for (const auto& [name, title, most] : listings) {
    const Scene scene = parse_preset(name, {});
    const std::size_t own = scene.emitters.empty() ? estimated_count(scene) : exact_count(scene);
    presets.push_back({name, title, scene, own, usual_counts(scene.dimensions, most)});
  }
  return presets;
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names(listings.size());
  std::ranges::transform(listings, names.begin(), &Listing::name);
  return names;
}

Preset preset_of(const std::string& title, const Scene& scene) {
  const std::size_t own =
      estimated_count(scene) <= most_played ? exact_count(scene) : estimated_count(scene);
  const bool within_limit = own <= most_played;
  // Particles from a file keep their places, whatever the spacing.
  const bool scales = std::ranges::all_of(scene.fluids, [](const Fluid& f) { return !f.cloud; });
  Preset preset{"scene", title, scene, own, {}};
  if (within_limit) preset.counts.push_back(own);
  for (const std::size_t count : usual_counts(scene.dimensions, 16 * own)) {
    const bool near_own = within_limit && 4 * count > 3 * own && 3 * count < 4 * own;
    if (scales && !near_own && fits(preset.at(count))) preset.counts.push_back(count);
  }
  if (preset.counts.empty()) {
    throw InputError(
        fmt::format("{}: {} particles are more than a browser's limit of {}, and the scene does "
                    "not bear fewer; add --backend auto to simulate it here",
                    scene.spacing_source, own, most_played));
  }
  std::ranges::sort(preset.counts);
  return preset;
}

Scene load_lab_scene(const std::string& source, const std::vector<std::string>& settings) {
  std::error_code reported_on_loading;
  const bool preset = std::ranges::count(preset_names(), source) > 0 &&
                      !std::filesystem::is_regular_file(source, reported_on_loading);
  return preset ? parse_preset(source, settings) : load_scene(source, settings);
}

}  // namespace riada::lab
