#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace riada {

/// Ends the name of a file while it is being written.
inline constexpr std::string_view unfinished_extension = ".part";

/// Waits until a file, or the list of a folder's files, is on the disk. False if that fails.
bool sync_to_disk(const std::filesystem::path& path);

/// Writes beside `path`, waits for the disk and then renames, so that the file appears whole or not
/// at all, even if the power fails. It makes the folder that the file is in. Throws RunError, and
/// then leaves an earlier file of that name as it was.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write);

void write_whole(const std::filesystem::path& path, std::string_view content);

}  // namespace riada
