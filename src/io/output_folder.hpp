#pragma once

#include <filesystem>
#include <utility>
#include <vector>

namespace riada {

/// The names of a run's files. Anything else in the folder is the user's, and is left alone.
class OutputFolder {
 public:
  using Path = std::filesystem::path;

  explicit OutputFolder(Path root) : root_(std::move(root)) {}

  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] Path frames() const { return root_ / "frames"; }
  [[nodiscard]] Path frame(std::size_t number) const;
  [[nodiscard]] Path frame_list() const { return root_ / "frames.pvd"; }
  [[nodiscard]] Path probes() const { return root_ / "probes.csv"; }
  [[nodiscard]] Path summary() const { return root_ / "summary.json"; }
  [[nodiscard]] Path preview() const { return root_ / "preview.png"; }
  [[nodiscard]] Path scene() const { return root_ / "resolved_scene.toml"; }

  /// Throws InputError if the folder cannot be read.
  [[nodiscard]] bool holds_run() const { return !run_files().empty(); }

  /// Makes the folder and removes an earlier run from it. Throws InputError.
  void prepare(bool with_frames) const;

 private:
  [[nodiscard]] std::vector<Path> run_files() const;

  Path root_;
};

}  // namespace riada
