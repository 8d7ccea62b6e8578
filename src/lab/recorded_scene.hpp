#pragma once

#include "io/output_folder.hpp"
#include "riada/simulation.hpp"

namespace riada::lab {

/// Returns `file` if it is a plain file that no link and no ".." takes out of the folder. Throws
/// InputError.
std::filesystem::path within(const OutputFolder& folder, const std::filesystem::path& file);

/// Reads a frame, if it and all its pieces are within the folder. Throws InputError.
Frame recorded_frame(const OutputFolder& folder, const std::filesystem::path& frame);

/// The scene of an earlier run, fit for drawing. Where a file that it names has gone, the run's own
/// record at the time of `frame` stands in. Throws InputError.
Scene recorded_scene(const OutputFolder& folder, const std::filesystem::path& frame);

}  // namespace riada::lab
