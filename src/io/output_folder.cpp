#include "io/output_folder.hpp"

#include <dirent.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t frame_digits = 6;

/// The files of a folder that are named as frames are, by number. An unfinished one goes by the
/// name that it would get.
std::multimap<std::size_t, fs::path> numbered_files(const fs::path& folder,
                                                    std::string_view extension = ".vtu") {
  std::multimap<std::size_t, fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (fs::path file : fs::directory_iterator(folder)) {
    if (file.extension() == unfinished_extension) file.replace_extension();
    const std::string number = file.stem().string();
    if (file.extension() == extension && number.size() >= frame_digits && number.size() < 16 &&
        number.find_first_not_of("0123456789") == std::string::npos) {
      files.emplace(std::stoull(number), file);
    }
  }
  return files;
}

fs::path unfinished(fs::path file) { return file += unfinished_extension; }

[[noreturn]] void refuse(const fs::path& root, const std::system_error& error) {
  throw InputError(fmt::format("cannot use \"{}\" as the output folder: {}. Choose another one.",
                               root.string(), error.code().message()));
}

}  // namespace

fs::path OutputFolder::frame(std::size_t number) const {
  return frames() / fmt::format("{:0{}}.vtu", number, frame_digits);
}

fs::path OutputFolder::piece(std::size_t number, int rank) const {
  return frame(number).replace_extension() / frame(rank).filename();
}

// The checkpoint is the first to go, so that it never outlives the output before it.
std::vector<fs::path> OutputFolder::lasting_files() const {
  return {checkpoint(), probes(), poses(), scene()};
}

// The lists go before the files that they name.
std::vector<fs::path> OutputFolder::later_files(std::size_t frame) const try {
  std::vector<fs::path> files{frame_list(), solid_list(), preview(), fixed_solids(), summary()};
  const auto add = [&](const fs::path& folder, std::string_view extension, std::size_t first) {
    for (const auto& [number, file] : numbered_files(folder, extension)) {
      if (number >= first) files.push_back(file);
    }
  };
  add(frames(), ".pvtu", frame);
  add(frames(), ".vtu", frame);
  add(solids(), ".vtu", frame);
  for (const auto& [number, pieces] : numbered_files(frames(), "")) {
    if (number >= frame) add(pieces, ".vtu", 0);
  }
  return files;
} catch (const std::system_error& error) {
  refuse(root_, error);
}

bool OutputFolder::holds_run() const try {
  const auto is_there = [](const fs::path& file) {
    return fs::exists(file) || fs::exists(unfinished(file));
  };
  return std::ranges::any_of(lasting_files(), is_there) ||
         std::ranges::any_of(later_files(0), is_there);
} catch (const std::system_error& error) {
  refuse(root_, error);
}

std::map<std::size_t, fs::path> OutputFolder::frame_files() const try {
  std::map<std::size_t, fs::path> files;
  for (const char* extension : {".vtu", ".pvtu"}) {
    for (const auto& numbered : numbered_files(frames(), extension)) {
      if (fs::exists(numbered.second)) files.insert(numbered);
    }
  }
  return files;
} catch (const std::system_error& error) {
  refuse(root_, error);
}

std::shared_ptr<void> OutputFolder::claim() const try {
  fs::create_directories(root_);
  DIR* const handle = access(root_.c_str(), W_OK) == 0 ? opendir(root_.c_str()) : nullptr;
  if (handle == nullptr) throw std::system_error(errno, std::generic_category());
  std::shared_ptr<DIR> lock(handle, closedir);
  // Where a file system has no locks, the run goes on without.
  if (flock(dirfd(handle), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(fmt::format("another run is writing to {}. Stop it, or choose another folder.",
                                 root_.string()));
  }
  return lock;
} catch (const std::system_error& error) {
  refuse(root_, error);
}

void OutputFolder::clear() const {
  remove(lasting_files());
  clear_from(0);
}

void OutputFolder::clear_from(std::size_t frame) const { remove(later_files(frame)); }

void OutputFolder::remove(const std::vector<fs::path>& files) const try {
  for (const fs::path& file : files) {
    fs::remove(file);
    fs::remove(unfinished(file));
    const fs::path folder = file.parent_path();
    if (folder.parent_path() == frames()) rmdir(folder.c_str());  // It goes with its last piece.
  }
} catch (const std::system_error& error) {
  refuse(root_, error);
}

}  // namespace riada
