// Cuts shells at z = 0, for scenes in 2D.

#include "geometry/shells.hpp"

namespace riada {
namespace {

void add_band(std::vector<Face>& band, const Point& from, const Point& to, std::uint32_t patch) {
  const auto at = [](const Point& point, double z) { return Point{{point[0], point[1], z}}; };
  if (from[0] == to[0] && from[1] == to[1]) return;
  band.push_back({{at(from, -0.5), at(to, -0.5), at(to, 0.5)}, patch});
  band.push_back({{at(from, -0.5), at(to, 0.5), at(from, 0.5)}, patch});
}

}  // namespace

std::optional<std::array<Point, 2>> cut_of(const Face& face) {
  std::optional<std::array<Point, 2>> ends;
  for (int k = 0; k < 3; ++k) {
    const bool rising = face.corners[(k + 1) % 3][2] > 0;
    if ((face.corners[k][2] > 0) == rising) continue;
    // Both faces of an edge must get the very same point.
    const Point& low = face.corners[rising ? k : (k + 1) % 3];
    const Point& high = face.corners[rising ? (k + 1) % 3 : k];
    if (!ends) ends.emplace();
    (*ends)[rising ? 1 : 0] = low + (low[2] / (low[2] - high[2])) * (high - low);
  }
  return ends;
}

Shell cut_of(const Shell& shell, double tolerance) {
  Shell cut;
  const Box bounds = box_around(shell.faces, 3);
  if (bounds.min[2] >= -tolerance && bounds.max[2] <= tolerance) {  // A flat figure.
    for (const auto& [rim, cap] : shell.holes) {
      for (std::size_t k = 0; k < rim.size(); ++k)
        add_band(cut.faces, rim[k], rim[(k + 1) % rim.size()], shell.faces[0].patch);
    }
    return cut;
  }

  // The cut lies just above the plane. A shell that ends there from below is mirrored first.
  const double up = bounds.max[2] > tolerance ? 1 : -1;
  const auto band_of = [&](const std::vector<Face>& faces) {
    std::vector<Face> band;
    for (Face face : faces) {
      for (Point& corner : face.corners) corner[2] *= abs(corner[2]) > tolerance ? up : 0;
      if (const auto ends = cut_of(face)) add_band(band, (*ends)[0], (*ends)[1], face.patch);
    }
    return band;
  };
  cut.faces = band_of(shell.faces);
  for (const Hole& hole : shell.holes) cut.holes.push_back({{}, band_of(hole.cap)});
  return cut;
}

}  // namespace riada
