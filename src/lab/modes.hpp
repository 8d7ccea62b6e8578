#pragma once

#include "io/output_folder.hpp"
#include "lab/presets.hpp"
#include "lab/site.hpp"
#include "riada/simulation.hpp"

// The three sources of what the page shows. docs/lab.md lists their addresses.
namespace riada::lab {

/// The browser simulates. Each state is built when it is asked for.
Site play_site(const std::vector<Preset>& presets);

/// This program simulates, for as long as the site lives. Throws InputError.
Site live_site(const std::string& title, const Scene& scene, const RunOptions& options);

/// The frames of an earlier run. Throws InputError.
Site replay_site(const OutputFolder& folder);

}  // namespace riada::lab
