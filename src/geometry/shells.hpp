#pragma once

#include "geometry/face.hpp"

namespace riada {

struct Hole {
  Polygon rim;  ///< It runs the way that the faces beside it do.
  std::vector<Face> cap;
};

/// A fin is welded onto other faces, as a baffle is to a tank: along all its rim, or only a part.
enum class Fin { no, framed, free };

/// Faces that hang together and all face in or all face out. With its caps it is closed.
struct Shell {
  std::vector<Face> faces;
  std::vector<Hole> holes;
  Fin fin = Fin::no;
};

/// Welds triangles, drops those that are repeated or have no area, and sorts them into shells.
std::vector<Shell> shells_of(Triangles triangles);

/// Faces that close a rim.
std::vector<Face> cap_of(const Polygon& rim);

/// The cut at z = 0, as the band of a 2D Hull. Points within `tolerance` of the plane lie in it.
Shell cut_of(const Shell& shell, double tolerance);

/// Where a face passes from z <= 0 to z > 0, with its front on the right.
std::optional<std::array<Point, 2>> cut_of(const Face& face);

}  // namespace riada
