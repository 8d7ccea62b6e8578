#include <mutex>

#include "io/frame_reader.hpp"
#include "io/input_file.hpp"
#include "lab/about.hpp"
#include "lab/modes.hpp"
#include "lab/packet.hpp"
#include "lab/recorded_scene.hpp"
#include "simulation/setup.hpp"

namespace riada::lab {
namespace {

/// In the whole run. One that is still going on has no summary yet.
std::uint64_t unconverged_solves(const OutputFolder& folder) try {
  constexpr std::size_t most_bytes = 1 << 24;
  const Json summary = Json::parse(read_input(within(folder, folder.summary()), most_bytes));
  return summary.at("convergence").at("unconverged_solves");
} catch (const std::exception&) {
  return 0;
}

}  // namespace

Site replay_site(const OutputFolder& folder) {
  const std::vector<ListedFrame> frames = read_frame_list(within(folder, folder.frame_list()));
  const Scene scene = recorded_scene(folder, frames.front().file);
  const Setup setup = prepare(scene, Backend::cpu);
  Json description = about(std::filesystem::canonical(folder.root()).filename(), scene, setup);
  for (const ListedFrame& frame : frames) {
    within(folder, frame.file);
    description["times"].push_back(frame.time);
  }

  Site site(R"({"mode":"replay","presets":[]})");
  site.add_file("api/about", json_text(description));
  site.gets["api/frame"] = [folder, frames, origin = setup.layout.space.origin,
                            tempo = Tempo{.unconverged_solves = unconverged_solves(folder)},
                            reading = std::make_shared<std::mutex>()](const Request& request) {
    const ListedFrame& frame = frames[request.number("index", 0, frames.size() - 1, 0)];
    const std::size_t most = most_shown(request);
    const std::lock_guard one_frame_in_memory(*reading);
    return frame_packet(recorded_frame(folder, frame.file), origin, most, tempo);
  };
  return site;
}

}  // namespace riada::lab
