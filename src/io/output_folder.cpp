#include "io/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t frame_digits = 6;

bool is_frame(fs::path file) {
  if (file.extension() == unfinished_extension) file.replace_extension();
  const std::string number = file.stem().string();
  return file.extension() == ".vtu" && number.size() >= frame_digits &&
         number.find_first_not_of("0123456789") == std::string::npos;
}

[[noreturn]] void refuse(const fs::path& root, const std::system_error& error) {
  throw InputError(fmt::format("cannot use \"{}\" as the output folder: {}. Choose another one.",
                               root.string(), error.code().message()));
}

}  // namespace

fs::path OutputFolder::frame(std::size_t number) const {
  return frames() / fmt::format("{:0{}}.vtu", number, frame_digits);
}

std::vector<fs::path> OutputFolder::run_files() const try {
  std::vector<fs::path> files;
  for (fs::path file : {frame_list(), probes(), summary(), preview(), scene()}) {
    if (fs::exists(file)) files.push_back(file);
    if (fs::exists(file += unfinished_extension)) files.push_back(file);
  }
  if (fs::is_directory(frames())) {
    for (const fs::path& file : fs::directory_iterator(frames())) {
      if (is_frame(file)) files.push_back(file);
    }
  }
  return files;
} catch (const std::system_error& error) {
  refuse(root_, error);
}

void OutputFolder::prepare(bool with_frames) const try {
  fs::create_directories(with_frames ? frames() : root_);
  if (access(root_.c_str(), W_OK) != 0) throw std::system_error(errno, std::generic_category());
  for (const fs::path& file : run_files()) fs::remove(file);
} catch (const std::system_error& error) {
  refuse(root_, error);
}

}  // namespace riada
