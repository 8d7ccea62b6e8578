#pragma once

#include <optional>
#include <vector>

#include "io/frames.hpp"

// Reads the files that frames.hpp writes.
namespace riada {

/// Throws InputError if the file is missing or damaged.
Frame read_frame(const std::filesystem::path& path);

/// Reads only the start of the file. None if it is missing or damaged there.
std::optional<double> read_frame_time(const std::filesystem::path& path);

/// Throws InputError if the file is missing or damaged, or lists no frame.
std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path);

}  // namespace riada
