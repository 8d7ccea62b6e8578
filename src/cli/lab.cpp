#include "cli/lab.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/browser.hpp"
#include "cli/messages.hpp"
#include "cli/signals.hpp"
#include "lab/modes.hpp"
#include "lab/server.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;

/// A folder that has the name of an example is replayed only if it holds a run.
bool names_folder(const std::string& source) {
  std::error_code reported_on_loading;
  if (!fs::is_directory(source, reported_on_loading)) return false;
  const bool built_in = std::ranges::count(example_names(), source) > 0 ||
                        std::ranges::count(lab::preset_names(), source) > 0;
  return !built_in || OutputFolder(source).holds_run();
}

lab::Site choose_site(const LabRequest& request) {
  const bool changes_scene = request.live || !request.settings.empty();
  if (names_folder(request.source)) {
    if (!changes_scene && !request.site_folder)
      return lab::replay_site(OutputFolder(request.source));
    throw InputError(
        fmt::format("{} is a folder, which can only be replayed. Give a scene with --backend, "
                    "--set or --export.",
                    request.source));
  }
  std::vector<lab::Preset> presets = lab::built_in_presets();
  if (request.source.empty() && !changes_scene) return lab::play_site(presets);

  const std::string source = request.source.empty() ? presets.front().name : request.source;
  const std::string title = fs::path(source).stem();
  const Scene scene = lab::load_lab_scene(source, request.settings);
  if (request.live) return lab::live_site(title, scene, request.options);

  const lab::Preset own = lab::preset_of(title, scene);
  if (own.own_count > lab::most_played) {
    warn(
        fmt::format("a browser gets at most {} of the scene's {} particles. Add --backend auto "
                    "to simulate them all here.",
                    count_text(own.counts.back()), count_text(own.own_count)));
  }
  presets.insert(presets.begin(), own);
  return lab::play_site(presets);
}

}  // namespace

void run_lab(const LabRequest& request) {
  const lab::Site site = choose_site(request);
  if (request.site_folder) {
    site.export_to(*request.site_folder);
    say(fmt::format("The site is in {}. Serve it over HTTPS, or from localhost.",
                    *request.site_folder));
    return;
  }
  lab::Server server(site, request.port);
  catch_signals();
  say(fmt::format("The lab is at {} until you press Ctrl-C.", server.address()));
  if (!request.no_open && !open_browser(server.address())) {
    warn("xdg-open is not installed. Open that address in a browser.");
  }
  server.serve_until(interrupted);
}

}  // namespace riada
