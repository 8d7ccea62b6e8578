#include "io/whole_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "riada/error.hpp"

namespace riada {

void write_whole(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write) {
  std::filesystem::path unfinished = path;
  unfinished += unfinished_extension;

  std::ofstream file(unfinished, std::ios::binary);
  write(file);
  file.close();

  std::error_code error;
  if (file) {
    std::filesystem::rename(unfinished, path, error);
  } else {
    error.assign(errno != 0 ? errno : EIO, std::generic_category());
  }
  if (error) {
    std::error_code ignored;
    std::filesystem::remove(unfinished, ignored);
    throw RunError(fmt::format("cannot write {}: {}. Make room, or choose another output folder.",
                               path.string(), error.message()));
  }
}

void write_whole(const std::filesystem::path& path, std::string_view content) {
  write_whole(path, [content](std::ostream& file) { file << content; });
}

}  // namespace riada
