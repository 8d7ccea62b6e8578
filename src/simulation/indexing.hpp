#pragma once

#include "simulation/setup.hpp"

namespace riada {

/// Chooses the index of `setup.layout`, and the fixed-point space that its ticks are read from.
void lay_out_space(const Scene& scene, Setup& setup);

/// The same space, and so the same particles, under another index. Throws InputError.
Layout reindexed(const Scene& scene, const Setup& setup, double support, IndexKind kind);

}  // namespace riada
