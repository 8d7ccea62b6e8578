#pragma once

#include "riada/simulation.hpp"

namespace riada {

/// Prints what a scene amounts to. Throws InputError where a run would.
void report_scene(const Scene& scene, const RunOptions& options);

/// Prints each back end with its hardware, or with the reason why it cannot run.
void list_devices();

}  // namespace riada
