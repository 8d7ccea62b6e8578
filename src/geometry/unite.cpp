// Makes one surface of shells that overlap, touch or lie within each other.

#include <map>

#include "geometry/hull.hpp"
#include "geometry/mass.hpp"
#include "neighbors/cpu_index.hpp"

namespace riada {
namespace {

/// The faces of each shell but sheets. They follow each other.
std::vector<std::span<Face>> shells_in(std::vector<Face>& faces) {
  std::vector<std::span<Face>> shells;
  for (auto first = faces.begin(); first != faces.end();) {
    const auto end = std::find_if(first, faces.end(),
                                  [&](const Face& face) { return face.shell != first->shell; });
    if (!first->sheet) shells.emplace_back(first, end);
    first = end;
  }
  return shells;
}

/// The shells that hold points from just within the corners of this one, all over it.
std::vector<std::uint32_t> shells_around(const Hull& hull, std::span<const Face> shell) {
  constexpr std::size_t most_samples = 256;
  const std::size_t samples = std::min(3 * shell.size(), most_samples);
  std::vector<std::uint32_t> around;
  for (std::size_t k = 0; k < samples && (k == 0 || !around.empty()); ++k) {
    const Face& face = shell[k * shell.size() / samples];
    const Point sample =
        0.97 * face.corners[k % 3] + 0.03 * face.center() - 2 * hull.tolerance * face.normal();
    std::map<std::uint32_t, int> windings;
    hull.wind(sample, 0, [&](const Face& met, int turn) { windings[met.shell] += turn; });
    if (k == 0) {
      for (const auto& [other, winding] : windings) around.push_back(other);
    }
    std::erase_if(around, [&](auto other) { return other == face.shell || windings[other] <= 0; });
  }
  return around;
}

/// Turns the shells that lie within an odd number of larger ones.
void make_hollows(Hull& hull, std::span<const Box> extents) {
  const std::vector<std::span<Face>> shells = shells_in(hull.faces);
  if (shells.size() < 2) return;
  std::vector<double> volumes(extents.size());
  for (const std::span<Face> shell : shells)
    volumes[shell[0].shell] = mass_properties(shell, hull.dimensions).volume;
  std::vector<std::ptrdiff_t> depths(shells.size());
  const auto measure = [&](std::size_t k) {
    const std::uint32_t own = shells[k][0].shell;
    depths[k] = std::ranges::count_if(shells_around(hull, shells[k]), [&](std::uint32_t other) {
      const Point jut = sides_of(enclose(extents[other], extents[own])) - sides_of(extents[other]);
      return length(jut) < 4 * hull.tolerance && volumes[own] < 0.9999 * volumes[other];
    });
  };
  parallel_each(shells.size(), measure, 1);
  for (std::size_t k = 0; k < shells.size(); ++k) {
    if (depths[k] % 2 == 1) std::ranges::for_each(shells[k], &Face::flip);
  }
}

/// Finds what is left in the open of one face.
class Trimmer {
 public:
  Trimmer(const Hull& hull, const Face& face)
      : hull_(hull), face_(face), plane_{face.normal(), face.corners[0]} {
    const auto gap = [own = box_around(face.corners)](const Box& box) {
      return gap_between(box, own);
    };
    std::vector<Cutter> cutters;
    hull.tree.search(hull.tolerance, gap, [&](std::uint32_t k) {
      const Face& other = hull.faces[k];
      if (other.patch == face.patch || other.sheet) return;
      const auto [low, high] = heights(other.corners, plane_);
      if (low > hull.tolerance || high < -hull.tolerance) return;
      if (low > -hull.tolerance && high < hull.tolerance) return flush_.push_back(&other);
      cutters.push_back({{other.normal(), other.corners[0]}, trace_of(other)});
    });
    divide({face.corners.begin(), face.corners.end()}, cutters);
  }

  /// Nothing, if all of it is.
  [[nodiscard]] std::optional<std::vector<Face>> pieces() const {
    return buried_ ? std::optional(open_) : std::nullopt;
  }

 private:
  struct Cutter {
    Plane plane;
    Box trace;
  };

  static std::pair<double, double> heights(std::span<const Point> points, const Plane& plane) {
    const auto [low, high] =
        std::ranges::minmax(points, {}, [&](const Point& point) { return plane.height(point); });
    return {plane.height(low), plane.height(high)};
  }

  /// Around the line in which another face meets the plane of this one.
  [[nodiscard]] Box trace_of(const Face& other) const {
    const Point shift = 2 * hull_.tolerance * plane_.normal;
    return box_around(clipped(clipped(other.corners, {plane_.normal, plane_.foot - shift}),
                              {-1.0 * plane_.normal, plane_.foot + shift}));
  }

  /// Splits a piece until no other face passes through it.
  void divide(const Polygon& piece, std::vector<Cutter> cutters) {
    std::erase_if(cutters, [&, box = box_around(piece)](const Cutter& cutter) {
      if (gap_between(box, cutter.trace) > hull_.tolerance) return true;
      const auto [low, high] = heights(piece, cutter.plane);
      return low > -hull_.tolerance || high < hull_.tolerance;
    });
    if (cutters.empty()) return sort(piece);
    const Plane cut = cutters[cutters.size() / 2].plane;
    divide(clipped(piece, cut), cutters);
    divide(clipped(piece, {-1.0 * cut.normal, cut.foot}), cutters);
  }

  void sort(const Polygon& piece) {
    Point middle;
    for (const Point& corner : piece) middle += (1.0 / static_cast<double>(piece.size())) * corner;
    // Faces that lie back to back are both gone. Of those that face one way, the first stays.
    const auto covers = [&](const Face* other) {
      return (other < &face_ || dot(other->span(), plane_.normal) < 0) &&
             length(closest_on(other->corners, other->span(), middle) - middle) < hull_.tolerance;
    };
    if (std::ranges::any_of(flush_, covers) ||
        hull_.contains(middle + 2 * hull_.tolerance * plane_.normal)) {
      buried_ = true;
      return;
    }
    for (std::size_t k = 2; k < piece.size(); ++k) {
      const Face part{{piece[0], piece[k - 1], piece[k]}, face_.patch, face_.shell};
      if (part.area() > 1e-12 * face_.area()) open_.push_back(part);
    }
  }

  const Hull& hull_;
  const Face& face_;
  Plane plane_;
  std::vector<const Face*> flush_;
  std::vector<Face> open_;
  bool buried_ = false;
};

}  // namespace

Hull unite(std::vector<Face> faces, std::span<const Box> extents, int dimensions) {
  Hull hull(std::move(faces), dimensions);
  const auto first = std::ranges::find(hull.faces, false, &Face::sheet);
  const auto foreign = [&](const Face& face) { return !face.sheet && face.patch != first->patch; };
  if (std::ranges::none_of(hull.faces, foreign)) return hull;

  make_hollows(hull, extents);
  std::vector<std::optional<std::vector<Face>>> pieces(hull.faces.size());
  const auto trim = [&](std::size_t k) {
    if (!hull.faces[k].sheet) pieces[k] = Trimmer(hull, hull.faces[k]).pieces();
  };
  parallel_each(pieces.size(), trim, 64);
  if (std::ranges::none_of(pieces, [](const auto& some) { return some.has_value(); })) return hull;

  std::vector<Face> open;
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    if (const auto& some = pieces[k])
      open.insert(open.end(), some->begin(), some->end());
    else
      open.push_back(hull.faces[k]);
  }
  Hull united(std::move(open), dimensions);
  united.seamed = true;
  return united;
}

}  // namespace riada
