#pragma once

#include <optional>
#include <vector>

#include "io/frames.hpp"

// Reads the files that frames.hpp writes.
namespace riada {

/// Throws InputError if the file is missing or damaged.
Frame read_frame(const std::filesystem::path& path);

/// The files that a .pvtu file lists, or else the file itself. Throws InputError.
std::vector<std::filesystem::path> read_pieces(const std::filesystem::path& path);

/// One frame of all these pieces, which must not be none.
Frame read_joined(std::span<const std::filesystem::path> pieces);

/// Reads only the start of the file. None if it is missing or damaged there.
std::optional<double> read_frame_time(const std::filesystem::path& path);

/// Throws InputError if the file is missing or damaged, or lists no frame.
std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path);

}  // namespace riada
