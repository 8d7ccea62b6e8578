#include "io/whole_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "riada/error.hpp"

namespace riada {

bool sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
  close(descriptor);
  return synced;
}

void write_whole(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write) {
  std::filesystem::path unfinished = path;
  unfinished += unfinished_extension;

  std::error_code ignored;  // If the folder cannot be made, opening says why.
  std::filesystem::create_directory(path.parent_path(), ignored);
  std::ofstream file(unfinished, std::ios::binary);
  write(file);
  file.close();

  std::error_code error;
  if (file && sync_to_disk(unfinished)) {
    std::filesystem::rename(unfinished, path, error);
  } else {
    error.assign(errno != 0 ? errno : EIO, std::generic_category());
  }
  if (error) {
    std::filesystem::remove(unfinished, ignored);
    throw RunError(fmt::format("cannot write {}: {}. Make room, or choose another output folder.",
                               path.string(), error.message()));
  }
}

void write_whole(const std::filesystem::path& path, std::string_view content) {
  write_whole(path, [content](std::ostream& file) { file << content; });
}

}  // namespace riada
