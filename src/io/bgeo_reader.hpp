#pragma once

#include <filesystem>
#include <vector>

namespace riada {

/// The points of a file in Houdini's classic binary format, version 5, plain or in gzip: columns
/// for x, y and z, and three for the velocity, which are empty if it has none. Throws InputError.
std::vector<std::vector<double>> read_bgeo_points(const std::filesystem::path& path);

}  // namespace riada
