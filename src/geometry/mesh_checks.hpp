#pragma once

#include "riada/scene.hpp"

namespace riada {

/// Throws InputError if a mesh is so far off the scene's size that its unit must be another, or if
/// it is meant to hold fluid and cannot.
void require_plausible_meshes(const Scene& scene);

/// Says of each open mesh where it is open, and what became of it.
std::vector<std::string> mesh_warnings(const Scene& scene);

}  // namespace riada
