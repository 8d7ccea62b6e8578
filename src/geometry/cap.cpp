// Closes a hole by clipping ears (Meisters 1975), as seen along the hole's mean normal.

#include <list>

#include "geometry/shells.hpp"

namespace riada {
namespace {

// Longer rims are taken to be convex, since the search for ears takes the square of the length.
constexpr std::size_t longest_searched = 10'000;

bool is_ear(const Face& ear, const Point& normal, const std::list<Point>& rim) {
  if (dot(ear.span(), normal) <= 0) return false;
  const auto intrudes = [&](const Point& point) {
    for (int k = 0; k < 3; ++k) {
      const Point arm = point - ear.corners[k];
      const Point side = ear.corners[(k + 1) % 3] - ear.corners[k];
      if (dot(arm, arm) == 0 || dot(cross(side, arm), normal) < 0) return false;
    }
    return true;
  };
  return rim.size() > longest_searched || std::ranges::none_of(rim, intrudes);
}

}  // namespace

std::vector<Face> cap_of(const Polygon& rim) {
  std::list<Point> left(rim.rbegin(), rim.rend());
  Point normal;
  for (std::size_t k = 2; k < rim.size(); ++k) normal += Face{{rim[0], rim[k], rim[k - 1]}}.span();
  const auto after = [&](auto corner) { return ++corner == left.end() ? left.begin() : corner; };

  std::vector<Face> cap;
  bool twisted = false;  // A whole round found no ear. Any cap still closes the shell.
  std::size_t misses = 0;
  for (auto from = left.begin(); left.size() > 2; from = after(from)) {
    const auto tip = after(from);
    const Face ear{{*from, *tip, *after(tip)}};
    if (twisted || is_ear(ear, normal, left)) {
      if (ear.area() > 0) cap.push_back(ear);
      left.erase(tip);
      misses = 0;
    } else {
      twisted = ++misses > left.size();
    }
  }
  return cap;
}

}  // namespace riada
