#pragma once

#include "io/output_folder.hpp"
#include "riada/simulation.hpp"

namespace riada {

/// What to do with a run that is in the folder already.
enum class EarlierRun { refuse, overwrite, resume };

/// Simulates a scene into a folder. Throws InputError before it touches the folder. Throws RunError
/// if the run fails or a signal stops it, once it has written all that it still can. Of several
/// ranks, all call it, and rank 0 alone throws that.
void run_scene(const Scene& scene, const RunOptions& options, const OutputFolder& folder,
               EarlierRun earlier);

}  // namespace riada
