#pragma once

#include <filesystem>
#include <map>
#include <memory>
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

  /// From several ranks, a frame is a list of the pieces in a folder of the same name.
  [[nodiscard]] Path piece_list(std::size_t number) const {
    return frame(number).replace_extension(".pvtu");
  }
  [[nodiscard]] Path piece(std::size_t number, int rank) const;

  [[nodiscard]] Path frame_list() const { return root_ / "frames.pvd"; }
  [[nodiscard]] Path solids() const { return root_ / "solids"; }
  [[nodiscard]] Path solids_beside(const Path& frame) const {
    return solids() / frame.filename().replace_extension(".vtu");
  }
  [[nodiscard]] Path fixed_solids() const { return solids() / "fixed.vtu"; }
  [[nodiscard]] Path solid_list() const { return root_ / "solids.pvd"; }
  [[nodiscard]] Path probes() const { return root_ / "probes.csv"; }
  [[nodiscard]] Path poses() const { return root_ / "poses.csv"; }
  [[nodiscard]] Path checkpoint() const { return root_ / "checkpoint.safetensors"; }
  [[nodiscard]] Path summary() const { return root_ / "summary.json"; }
  [[nodiscard]] Path preview() const { return root_ / "preview.png"; }
  [[nodiscard]] Path scene() const { return root_ / "resolved_scene.toml"; }
  /// Its files are never removed, since the scene of the next run may name them.
  [[nodiscard]] Path tables() const { return root_ / "tables"; }

  // These throw InputError.

  [[nodiscard]] bool holds_run() const;

  /// The whole frames that are there, by number.
  [[nodiscard]] std::map<std::size_t, Path> frame_files() const;

  /// Makes the folder, and keeps other runs out of it for as long as the result lives.
  [[nodiscard]] std::shared_ptr<void> claim() const;

  /// Removes an earlier run.
  void clear() const;

  /// Removes what a run wrote from the frame of this number on. Its checkpoint, its scene and its
  /// tables stay.
  void clear_from(std::size_t frame) const;

 private:
  /// Those that `clear_from` keeps, and the others. Each may be unfinished or missing.
  [[nodiscard]] std::vector<Path> lasting_files() const;
  [[nodiscard]] std::vector<Path> later_files(std::size_t frame) const;

  void remove(const std::vector<Path>& files) const;

  Path root_;
};

}  // namespace riada
