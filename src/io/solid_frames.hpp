#pragma once

#include "io/frames.hpp"
#include "io/output_folder.hpp"

namespace riada {

/// Writes the solids as triangles, for ParaView: a file beside each frame, and one file for all the
/// large meshes that stand still. It writes nothing for a run without frames. Throws RunError.
class SolidFrames {
 public:
  SolidFrames(const Scene& scene, OutputFolder folder);

  void write_fixed() const;
  void write_beside(const std::filesystem::path& frame, std::span<const Pose> poses) const;
  void write_list(std::span<const ListedFrame> frames) const;

 private:
  struct Outline {
    std::int32_t solid = 0;
    bool moves = false;
    Triangles triangles;
  };

  void write(const std::filesystem::path& path, const std::vector<Outline>& outlines,
             std::span<const Pose> poses) const;

  OutputFolder folder_;
  double spacing_;
  std::vector<Outline> in_each_frame_;
  std::vector<Outline> fixed_;
};

}  // namespace riada
