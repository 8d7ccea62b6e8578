#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace riada {

/// The numbers of a PLY file's vertices, by the name of their property. Throws InputError.
/// Assimp would narrow them to 32 bits and drop all but the positions.
std::map<std::string, std::vector<double>> read_ply_vertices(const std::filesystem::path& path);

}  // namespace riada
