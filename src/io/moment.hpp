#pragma once

#include <vector>

#include "cluster/team.hpp"
#include "io/view.hpp"
#include "riada/simulation.hpp"

namespace riada {

/// A particle as the preview sees it.
struct Drop {
  Vector place{0, 0, infinity};  ///< Right, down and depth, m.
  float speed = 0;               ///< m/s
  std::uint8_t material = 0;
};

/// What the preview keeps of a frame: only the particles in front, a few megabytes at most.
struct Moment {
  double time = 0;
  std::vector<Drop> drops;
  double radius = 0;        ///< Drops of this size leave no gaps, m.
  Window window;            ///< Around all the fluid but stray spray. Empty if there is none.
  double top_speed = 0;     ///< Likewise, m/s.
  std::vector<Pose> poses;  ///< Without any, the solids are where they were drawn.

  /// The view of a solid's shape that shows it in its place.
  [[nodiscard]] View view_of(std::size_t solid, int dimensions) const {
    return View::of(dimensions).before(solid < poses.size() ? poses[solid] : Pose{});
  }
};

Moment capture_moment(const Frame& frame, const Scene& scene);

/// Gives rank 0 one moment of the pieces of a frame, of which each rank has captured some.
Moment join_moments(std::vector<Moment> pieces, const Scene& scene, Team& team);

}  // namespace riada
