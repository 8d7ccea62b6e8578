#pragma once

#include <filesystem>
#include <span>

#include "riada/simulation.hpp"

namespace riada {

/// A row of the field `poses`: the members of a Pose, in their order.
using PoseNumbers = std::array<double, 16>;

/// Writes a VTK unstructured grid with a vertex cell for each particle. Positions are 32-bit when
/// that resolves a thousandth of `spacing`, else 64-bit. Throws RunError.
void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing);

struct ListedFrame {
  double time = 0;
  std::filesystem::path file;
  int part = 0;  ///< Tells apart the files of one time.
};

/// Writes the ParaView collection that gives each frame its time. Throws RunError.
void write_frame_list(const std::filesystem::path& path, std::span<const ListedFrame> frames);

}  // namespace riada
