#include "cli/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/messages.hpp"
#include "io/csv.hpp"
#include "io/frame_reader.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// Of this rank's share of a frame's pieces.
std::vector<Moment> capture_pieces(const std::filesystem::path& frame, const Scene& scene,
                                   const Team& team) {
  std::vector<Moment> moments;
  try {
    const std::vector<std::filesystem::path> pieces = read_pieces(frame);
    for (std::size_t k = team.rank(); k < pieces.size(); k += team.ranks())
      moments.push_back(capture_moment(read_frame(pieces[k]), scene));
  } catch (const InputError& error) {
    warn(error.what());  // A picture is no reason to give up a run.
  }
  return moments;
}

/// The nearest frame stands in for each of the preview's moments before `time`.
std::vector<Moment> earlier_moments(const std::vector<ListedFrame>& frames, const Scene& scene,
                                    double time, Team& team) {
  std::vector<double> times = Schedule(scene).moments();
  std::ranges::reverse(times);
  std::vector<Moment> moments;
  auto last = frames.end();
  for (const double wanted : times) {
    const auto nearest = std::ranges::min_element(
        frames, {}, [&](const ListedFrame& frame) { return std::abs(frame.time - wanted); });
    if (wanted >= time || nearest == frames.end()) break;
    if (std::exchange(last, nearest) == nearest) continue;
    std::vector<Moment> pieces = capture_pieces(nearest->file, scene, team);
    if (team.any(team.leads() && pieces.empty())) continue;
    moments.push_back(join_moments(std::move(pieces), scene, team));
  }
  return moments;
}

}  // namespace

History read_history(const OutputFolder& folder, const Scene& scene, double time, Team& team) {
  const Stop due = Schedule(scene).skip_to(time);
  History history(scene);
  history.last_stop.time = time;
  const auto keeps = [&](bool Stop::*kind, double recorded) {
    // The files give times to 12 digits.
    if (std::abs(recorded - time) > 1e-11 * time) return recorded < time;
    return history.last_stop.*kind = due.*kind;
  };

  for (const auto& [number, file] : folder.frame_files()) {
    const std::optional<double> recorded = read_frame_time(file);
    if (!recorded) continue;
    if (!keeps(&Stop::frame, *recorded)) break;
    history.frames.push_back({*recorded, file});
    history.next_frame = number + 1;
  }
  const auto keeps_row = [&](double recorded) { return keeps(&Stop::probes, recorded); };
  for (const auto& [series, file] :
       {std::pair(&history.probes, folder.probes()), std::pair(&history.poses, folder.poses())}) {
    if (std::filesystem::exists(file) && series->add_rows(file, keeps_row))
      history.outgrown.push_back(file);
  }
  history.moments = earlier_moments(history.frames, scene, time, team);
  return history;
}

void keep_aside(const std::filesystem::path& table, double time) {
  const std::filesystem::path copy =
      table.parent_path() / fmt::format("{}_before_{:g}.csv", table.stem().string(), time);
  write_whole(copy, read_csv_text(table));
  warn(fmt::format("{} loses some columns with this scene. They are kept in {}", table.string(),
                   copy.string()));
}

}  // namespace riada
