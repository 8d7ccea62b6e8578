#include "geometry/hull.hpp"

namespace riada {
namespace {

/// How far along a ray a box begins, or infinity.
auto gap_along(const Point& origin, const Point& direction) {
  return [origin, rate = Point::of([&](int a) { return 1 / direction[a]; })](const Box& box) {
    double entry = 0;
    double exit = endless;
    for (int a = 0; a < 3; ++a) {
      // A ray within a side of the box gives NaN, which these comparisons pass over.
      const bool back = rate[a] < 0;
      entry = std::max(entry, ((back ? box.max[a] : box.min[a]) - origin[a]) * rate[a]);
      exit = std::min(exit, ((back ? box.min[a] : box.max[a]) - origin[a]) * rate[a]);
    }
    return entry <= exit * (1 + 1e-12) ? entry : std::numeric_limits<double>::infinity();
  };
}

/// Tells `found(face, closest)` of faces within the root of `limit`, which it sets to the result.
template <class Found>
void search_around(const Hull& hull, const Point& point, double limit, const Found& found) {
  const auto gap = [spot = box_at(point)](const Box& box) {
    const Point gaps = gaps_between(box, spot);
    return dot(gaps, gaps);
  };
  hull.tree.search(limit, gap, [&](std::uint32_t k) {
    const Face& face = hull.faces[k];
    if (gap(box_around(face.corners)) > limit) return;
    const Point closest = closest_on(face.corners, face.span(), point);
    const double squared = dot(closest - point, closest - point);
    if (squared <= limit) limit = found(face, closest, squared);
  });
}

}  // namespace

double tolerance_of(const Box& bounds) { return 1e-6 * longest_side(bounds); }

Hull::Hull(std::vector<Face> all, int dimensions)
    : faces(std::move(all)),
      tree(faces.size(), [&](std::size_t k) { return box_around(faces[k].corners); }),
      dimensions(dimensions),
      bounds(box_around(faces, dimensions)),
      tolerance(tolerance_of(bounds)) {}

std::optional<Touch> Hull::nearest(const Point& point, double reach) const {
  std::optional<Touch> best;
  search_around(*this, point, reach * reach, [&](const Face& face, Point closest, double squared) {
    if (dimensions == 2) closest[2] = point[2];
    best = Touch{&face, closest, std::sqrt(squared)};
    return squared;
  });
  return best;
}

bool Hull::touches(const Point& point, double reach) const {
  bool touched = false;
  search_around(*this, point, reach * reach, [&](const Face&, const Point&, double) {
    touched = true;
    return -1.0;
  });
  return touched;
}

std::optional<Touch> Hull::first_hit(const Point& origin, const Point& direction, double reach,
                                     bool leaving) const {
  std::optional<Touch> first;
  tree.search(reach, gap_along(origin, direction), [&](std::uint32_t k) {
    const double way = faces[k].crossing(origin, direction).value_or(-1);
    if (way < 0 || way > reach) return;
    if (leaving && (faces[k].sheet || dot(faces[k].span(), direction) < 0)) return;
    first = Touch{&faces[k], origin + way * direction, way};
    reach = way;
  });
  return first;
}

void Hull::wind(const Point& point, int ray,
                const std::function<void(const Face&, int)>& count) const {
  // One near each axis. No lattice and no drawing lines up with them.
  constexpr std::array<Point, 3> rays{{{{0.9715289, 0.2013467, 0.1248651}},
                                       {{-0.1732981, 0.9613842, -0.2137719}},
                                       {{-0.3318463, -0.2976121, 0.8951587}}}};
  const Point offset = point - middle_of(bounds);
  const Vector ways =
      vector_of(Point::of([&](int a) { return sides_of(bounds)[a] / 2 - abs(offset[a]); }));
  const auto nearest = std::min_element(ways.begin(), ways.begin() + dimensions) - ways.begin();
  const int axis = static_cast<int>(nearest + ray) % 3;
  Point direction = std::copysign(1.0, offset[axis]) * rays[axis];
  if (dimensions == 2) direction[2] = 0;
  tree.search(endless, gap_along(point, direction), [&](std::uint32_t k) {
    const Face& face = faces[k];
    if (!face.sheet && face.crossing(point, direction).value_or(0) > 0)
      count(face, dot(face.span(), direction) > 0 ? 1 : -1);
  });
}

bool Hull::contains(const Point& point) const {
  const auto vote = [&](int ray) {
    int winding = 0;
    wind(point, ray, [&](const Face&, int turn) { winding += turn; });
    return winding > 0;
  };
  const bool first = vote(0);
  return !seamed || vote(1) == first ? first : vote(2);
}

}  // namespace riada
