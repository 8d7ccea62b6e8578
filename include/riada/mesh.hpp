#pragma once

#include <filesystem>

#include "riada/scene.hpp"

namespace riada {

/// Reads STL, OBJ, PLY or glTF. Throws InputError.
Mesh load_mesh(const std::filesystem::path& file, const Placement& placement = {},
               int dimensions = 3);

/// The triangles need not be welded, face one way or close. Throws InputError.
Mesh make_mesh(Triangles triangles, const Placement& placement = {}, int dimensions = 3);

}  // namespace riada
