#pragma once

#include <vector>

#include "io/frames.hpp"

// Reads the files that frames.hpp writes, and no other form of VTK.
namespace riada {

/// Throws InputError if the file is missing or damaged.
Frame read_frame(const std::filesystem::path& path);

/// Throws InputError if the file is missing or damaged, or lists no frame.
std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path);

}  // namespace riada
