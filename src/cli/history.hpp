#pragma once

#include <vector>

#include "cli/schedule.hpp"
#include "io/frames.hpp"
#include "io/moment.hpp"
#include "io/output_folder.hpp"
#include "io/series.hpp"

namespace riada {

/// What a run has recorded so far.
struct History {
  explicit History(const Scene& scene) : probes(probe_columns(scene)), poses(pose_columns(scene)) {}

  Series probes;
  Series poses;
  std::vector<ListedFrame> frames;
  std::size_t next_frame = 0;  ///< Its number.
  std::vector<Moment> moments;
  Stop last_stop;
  std::vector<std::filesystem::path> outgrown;  ///< Tables with columns that the scene has lost.
};

/// What an unbroken run would have recorded by `time`, as far as the folder holds it. That leaves
/// out anything later, and what was recorded only because a run ended then. Throws InputError.
History read_history(const OutputFolder& folder, const Scene& scene, double time, Team& team);

/// Copies a table to a name that ends in `time`, and says so. Throws RunError.
void keep_aside(const std::filesystem::path& table, double time);

}  // namespace riada
