#pragma once

#include "lab/about.hpp"

// What the page draws beside the fluid, measured from `origin`. web/types.js has the types.
namespace riada::lab {

/// As they stand at the start. Large meshes are coarsened.
Json solids_json(const Scene& scene, const Vector& origin);

/// The emitters, outlets, sinks and absorbers.
Json marks_json(const Scene& scene, const Vector& origin);

}  // namespace riada::lab
