#pragma once

#include <filesystem>
#include <span>

#include "riada/simulation.hpp"

namespace riada {

/// A row of the field `poses`: the members of a Pose, in their order.
using PoseNumbers = std::array<double, 16>;

/// Writes a VTK unstructured grid with a vertex cell for each particle. Positions are 32-bit when
/// that resolves a thousandth of `spacing`, else 64-bit. So are ids, by their size. Throws
/// RunError.
void write_frame(const std::filesystem::path& path, const Frame& frame, double spacing);

/// The same for one rank's part of a frame. All pieces must have the same types, so both are
/// 64-bit.
void write_piece(const std::filesystem::path& path, const Frame& frame);

/// Writes the .pvtu file that makes a frame of some pieces. Throws RunError.
void write_piece_list(const std::filesystem::path& path, double time, bool materials,
                      std::span<const std::filesystem::path> pieces);

struct ListedFrame {
  double time = 0;
  std::filesystem::path file;
  int part = 0;  ///< Tells apart the files of one time.
};

/// Writes the ParaView collection that gives each frame its time. Throws RunError.
void write_frame_list(const std::filesystem::path& path, std::span<const ListedFrame> frames);

}  // namespace riada
