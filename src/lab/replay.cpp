#include <fmt/format.h>

#include <mutex>

#include "io/frame_reader.hpp"
#include "lab/about.hpp"
#include "lab/modes.hpp"
#include "lab/packet.hpp"
#include "riada/error.hpp"
#include "simulation/setup.hpp"

namespace riada::lab {
namespace {

namespace fs = std::filesystem;

/// Returns `file` if it is a plain file that no link and no ".." takes out of the folder.
fs::path within(const OutputFolder& folder, const fs::path& file) {
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing);
  if (missing || !fs::is_regular_file(real)) {
    throw InputError(fmt::format(
        "{} is missing. Give a folder that `riada run` wrote, with its frames.", file.string()));
  }
  if (*real.lexically_relative(fs::canonical(folder.root())).begin() == "..") {
    throw InputError(fmt::format("{} leads out of {}. Copy it into that folder.", file.string(),
                                 folder.root().string()));
  }
  return file;
}

}  // namespace

Site replay_site(const OutputFolder& folder) {
  const std::vector<ListedFrame> frames = read_frame_list(within(folder, folder.frame_list()));
  const Scene scene = load_scene(within(folder, folder.scene()));
  const Setup setup = prepare(scene, Backend::cpu);
  Json description = about(fs::canonical(folder.root()).filename(), scene, setup);
  for (const ListedFrame& frame : frames) {
    within(folder, frame.file);
    description["times"].push_back(frame.time);
  }

  Site site(R"({"mode":"replay","presets":[]})");
  site.add_file("api/about", json_text(description));
  site.gets["api/frame"] = [folder, frames, origin = setup.layout.space.origin,
                            reading = std::make_shared<std::mutex>()](const Request& request) {
    const ListedFrame& frame = frames[request.number("index", 0, frames.size() - 1, 0)];
    const std::size_t most = most_shown(request);
    const std::lock_guard one_frame_in_memory(*reading);
    return frame_packet(read_frame(within(folder, frame.file)), origin, most);
  };
  return site;
}

}  // namespace riada::lab
