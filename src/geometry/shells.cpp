#include "geometry/shells.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "geometry/weld.hpp"

namespace riada {
namespace {

constexpr std::uint32_t none = -1;
constexpr double least_alike = 0.866;  // The cosine of 30°: rims may cut one curve differently.

/// Edges that no face runs back along: for each vertex, where they lead.
using Rim = std::multimap<std::uint32_t, std::uint32_t>;

void add_edge(Rim& rim, std::uint32_t from, std::uint32_t to) {
  const auto [first, end] = rim.equal_range(to);
  const auto back = std::find_if(first, end, [&](const auto& edge) { return edge.second == from; });
  if (back == end)
    rim.emplace(from, to);
  else
    rim.erase(back);
}

struct Patch {
  std::vector<Face> faces;
  Rim rim;
  Fin fin = Fin::no;
};

/// Grows patches across the edges that have just two triangles, and turns the triangles to agree.
class Patcher {
 public:
  explicit Patcher(Triangles& triangles) : triangles_(triangles) {
    const std::vector<Side> sides = weld(triangles);
    beyond_.assign(triangles.corners.size(), {none, none, none});
    reversed_.resize(triangles.corners.size());
    patch_numbers_.resize(triangles.corners.size());
    each_run(sides, &Side::edge, [&](auto shared) {
      if (shared.size() == 1) on_free_edges_.push_back(shared[0].triangle);
      if (shared.size() == 3) forks_.push_back({shared[0], shared[1], shared[2]});
      if (shared.size() != 2) return;
      beyond_[shared[0].triangle][shared[0].k] = shared[1].triangle;
      beyond_[shared[1].triangle][shared[1].k] = shared[0].triangle;
    });
  }

  std::vector<Patch> patches() {
    std::vector<Patch> patches;
    for (std::uint32_t t = 0; t < reversed_.size(); ++t) {
      if (!reversed_[t]) patches.push_back(patch_of(grow(t), patches.size()));
    }
    for (const Fork& fork : forks_) {
      if (const auto fin = fin_at(fork)) patches[*fin].fin = Fin::framed;
    }
    for (const std::uint32_t t : on_free_edges_) {
      if (Fin& fin = patches[patch_numbers_[t]].fin; fin == Fin::framed) fin = Fin::free;
    }
    return patches;
  }

 private:
  using Fork = std::array<Side, 3>;  // Three triangles on one edge.

  /// The patch that branches off. The other two are one, or else go on most nearly straight.
  [[nodiscard]] std::optional<std::uint32_t> fin_at(const Fork& fork) const {
    const auto patch = [&](int k) { return patch_numbers_[fork[k % 3].triangle]; };
    const auto heading = [&](int k) {
      const Side& side = fork[k % 3];
      const Face face = face_of(side.triangle);
      return direction_of(
          cross(face.span(), face.corners[(side.k + 1) % 3] - face.corners[side.k]));
    };
    const int fin = std::ranges::min(std::array{0, 1, 2}, {}, [&](int k) {
      return patch(k + 1) == patch(k + 2) ? -2 : dot(heading(k + 1), heading(k + 2));
    });
    return patch(fin) == patch(fin + 1) ? std::nullopt : std::optional(patch(fin));
  }

  [[nodiscard]] Face face_of(std::uint32_t t) const {
    const auto corner = [&](int k) {
      return point_of(triangles_.vertices[triangles_.corners[t][k]]);
    };
    return {{corner(0), corner(1), corner(2)}};
  }

  /// Whether the triangle beyond a side runs along it the same way, as the two now face.
  [[nodiscard]] bool clashes(std::uint32_t t, int k) const {
    const auto& own = triangles_.corners[t];
    const auto& other = triangles_.corners[beyond_[t][k]];
    const auto start = std::ranges::find(other, own[k]) - other.begin();
    const bool same_way = other[(start + 1) % 3] == own[(k + 1) % 3];
    return same_way == (reversed_[t] == reversed_[beyond_[t][k]].value_or(false));
  }

  std::vector<std::uint32_t> grow(std::uint32_t seed) {
    std::vector<std::uint32_t> members{seed};
    reversed_[seed] = false;
    for (std::size_t next = 0; next < members.size(); ++next) {
      const std::uint32_t t = members[next];
      for (int k = 0; k < 3; ++k) {
        const std::uint32_t other = beyond_[t][k];
        if (other == none || reversed_[other]) continue;
        reversed_[other] = clashes(t, k);
        members.push_back(other);
      }
    }
    return members;
  }

  /// It faces the way that most of its area does in the file.
  [[nodiscard]] Patch patch_of(const std::vector<std::uint32_t>& members, std::size_t number) {
    double agreeing = 0;
    for (const std::uint32_t t : members)
      agreeing += (reversed_[t] == true ? -1 : 1) * face_of(t).area();
    Patch patch;
    patch.faces.reserve(members.size());
    for (const std::uint32_t t : members) {
      const bool turned = reversed_[t] != (agreeing < 0);
      Face face = face_of(t);
      face.patch = patch_numbers_[t] = number;
      if (turned) face.flip();
      if (face.area() > 0) patch.faces.push_back(face);
      for (int k = 0; k < 3; ++k) {
        if (beyond_[t][k] != none && !clashes(t, k)) continue;
        const auto& corners = triangles_.corners[t];
        add_edge(patch.rim, corners[turned ? (k + 1) % 3 : k], corners[turned ? k : (k + 1) % 3]);
      }
    }
    return patch;
  }

  const Triangles& triangles_;
  std::vector<std::array<std::uint32_t, 3>> beyond_;
  std::vector<std::optional<bool>> reversed_;  // Empty until a patch takes the triangle.
  std::vector<std::uint32_t> patch_numbers_;
  std::vector<std::uint32_t> on_free_edges_;
  std::vector<Fork> forks_;
};

/// Joins the patches whose rims run side by side from a vertex, as those of a CAD model do when
/// each is meshed on its own. A baffle that only touches a tank's rim stays apart.
void join(std::vector<Patch>& patches, const std::vector<Vector>& vertices) {
  constexpr std::size_t most_compared = 64;  // Any number of rims may meet in a vertex.
  struct Spoke {
    std::size_t patch;
    Point direction;
  };
  std::vector<std::size_t> leader(patches.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto first_of = [&](std::size_t k) {
    while (leader[k] != k) k = leader[k] = leader[leader[k]];
    return k;
  };
  std::map<std::uint32_t, std::vector<Spoke>> hubs;
  const auto add_spoke = [&](std::size_t k, std::uint32_t hub, std::uint32_t end) {
    const Point direction = direction_of(point_of(vertices[end]) - point_of(vertices[hub]));
    std::vector<Spoke>& spokes = hubs[hub];
    for (const Spoke& other : std::span(spokes).last(std::min(spokes.size(), most_compared))) {
      if (dot(direction, other.direction) < least_alike) continue;
      const auto [low, high] = std::minmax({first_of(other.patch), first_of(k)});
      leader[high] = low;
    }
    spokes.push_back({k, direction});
  };
  for (std::size_t k = 0; k < patches.size(); ++k) {
    if (patches[k].fin != Fin::no) continue;
    for (const auto& [from, to] : patches[k].rim) {
      add_spoke(k, from, to);
      add_spoke(k, to, from);
    }
  }
  for (std::size_t k = 0; k < patches.size(); ++k) {
    if (first_of(k) == k) continue;
    Patch& joined = patches[first_of(k)];
    const Patch patch = std::exchange(patches[k], {});
    joined.faces.insert(joined.faces.end(), patch.faces.begin(), patch.faces.end());
    for (const auto& [from, to] : patch.rim) add_edge(joined.rim, from, to);
  }
}

/// Where rims meet it takes the sharpest turn, so that each slit is a loop of its own.
std::vector<Polygon> loops_of(Rim rim, const std::vector<Vector>& vertices) {
  const auto at = [&](std::uint32_t vertex) { return point_of(vertices[vertex]); };
  std::vector<Polygon> loops;
  std::vector<std::uint32_t> path;
  std::map<std::uint32_t, std::size_t> places;  // In the path.
  while (!rim.empty()) {
    if (path.size() < 2) {
      path = {rim.begin()->first};
      places = {{path[0], 0}};
    }
    const Point here = at(path.back());
    const Point heading = path.size() < 2 ? Point{} : here - at(path[path.size() - 2]);
    const auto [first, end] = rim.equal_range(path.back());
    const auto edge = std::ranges::min_element(first, end, {}, [&](const auto& onward) {
      return dot(heading, direction_of(at(onward.second) - here));
    });
    const std::uint32_t next = edge->second;
    rim.erase(edge);
    if (const auto [place, fresh] = places.emplace(next, path.size()); !fresh) {
      Polygon& loop = loops.emplace_back();
      const std::size_t start = place->second;
      for (std::size_t k = start; k < path.size(); ++k) loop.push_back(at(path[k]));
      for (std::size_t k = start + 1; k < path.size(); ++k) places.erase(path[k]);
      path.resize(start);
    }
    path.push_back(next);
  }
  return loops;
}

}  // namespace

std::vector<Shell> shells_of(Triangles triangles) {
  std::vector<Patch> patches = Patcher(triangles).patches();
  join(patches, triangles.vertices);
  std::vector<Shell> shells;
  for (Patch& patch : patches) {
    if (patch.faces.empty()) continue;
    Shell& shell = shells.emplace_back(Shell{std::move(patch.faces), {}, patch.fin});
    for (const Polygon& rim : loops_of(std::move(patch.rim), triangles.vertices))
      shell.holes.push_back({rim, cap_of(rim)});
  }
  return shells;
}

}  // namespace riada
