#pragma once

#include <filesystem>

#include "riada/scene.hpp"

namespace riada {

/// The positions in a VTU, PLY, BGEO or CSV file, and its velocities if it has any, as they stand
/// there. In 2D it need not have z. Throws InputError.
Cloud read_particle_file(const std::filesystem::path& path, int dimensions);

}  // namespace riada
