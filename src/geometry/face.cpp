#include "geometry/face.hpp"

namespace riada {

std::optional<double> Face::crossing(const Point& origin, const Point& direction) const {
  const Point a = corners[0] - origin;
  const Point b = corners[1] - origin;
  const Point c = corners[2] - origin;
  const auto [low, high] = std::minmax(
      {dot(direction, cross(a, b)), dot(direction, cross(b, c)), dot(direction, cross(c, a))});
  if (low < 0 && high > 0) return {};
  const Point across = span();
  const double rate = dot(across, direction);
  if (abs(rate) <= 1e-12 * length(across)) return {};
  return dot(across, a) / rate;
}

Box box_around(std::span<const Face> faces, int dimensions) {
  Box box = no_box;
  for (const Face& face : faces) box = enclose(box, box_around(face.corners));
  if (dimensions == 2) box.min[2] = box.max[2] = 0;
  return box;
}

double area_of(std::span<const Face> faces) {
  double area = 0;
  for (const Face& face : faces) area += face.area();
  return area;
}

Point closest_on(std::span<const Point> polygon, const Point& normal, const Point& point) {
  std::optional<Point> best;  // From the point.
  Point from = polygon.back();
  for (const Point& to : polygon) {
    const Point edge = to - from;
    const Point arm = point - from;
    if (dot(cross(edge, arm), normal) < 0) {
      const Point way = std::clamp(dot(arm, edge) / dot(edge, edge), 0.0, 1.0) * edge - arm;
      if (!best || dot(way, way) < dot(*best, *best)) best = way;
    }
    from = to;
  }
  return point + best.value_or((dot(from - point, normal) / dot(normal, normal)) * normal);
}

Polygon clipped(std::span<const Point> polygon, const Plane& plane) {
  Polygon kept;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Point& from = polygon[k];
    const Point& to = polygon[(k + 1) % polygon.size()];
    const double start = plane.height(from);
    const double end = plane.height(to);
    if (start >= 0) kept.push_back(from);
    if (start * end < 0) kept.push_back(from + (start / (start - end)) * (to - from));
  }
  return kept;
}

}  // namespace riada
