#include "geometry/shells.hpp"

#include <map>
#include <numeric>
#include <utility>

#include "geometry/weld.hpp"

namespace riada {
namespace {

constexpr std::uint32_t none = -1;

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
};

/// Grows patches across the edges that have just two triangles, and turns the triangles to agree.
class Patcher {
 public:
  explicit Patcher(Triangles& triangles) : triangles_(triangles) {
    const std::vector<Side> sides = weld(triangles);
    beyond_.assign(triangles.corners.size(), {none, none, none});
    reversed_.resize(triangles.corners.size());
    each_run(sides, &Side::edge, [&](auto shared) {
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
    return patches;
  }

 private:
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
  [[nodiscard]] Patch patch_of(const std::vector<std::uint32_t>& members,
                               std::size_t number) const {
    double agreeing = 0;
    for (const std::uint32_t t : members)
      agreeing += (reversed_[t] == true ? -1 : 1) * face_of(t).area();
    Patch patch;
    patch.faces.reserve(members.size());
    for (const std::uint32_t t : members) {
      const bool turned = reversed_[t] != (agreeing < 0);
      Face face = face_of(t);
      face.patch = number;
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
};

/// Joins the patches whose rims meet, as those of a CAD model do when each is meshed on its own.
void join(std::vector<Patch>& patches) {
  std::vector<std::size_t> leader(patches.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto first_of = [&](std::size_t k) {
    while (leader[k] != k) k = leader[k] = leader[leader[k]];
    return k;
  };
  std::map<std::uint32_t, std::size_t> owners;
  for (std::size_t k = 0; k < patches.size(); ++k) {
    for (const auto& [from, to] : patches[k].rim) {
      const auto [low, high] =
          std::minmax({first_of(owners.emplace(from, k).first->second), first_of(k)});
      leader[high] = low;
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
  join(patches);
  std::vector<Shell> shells;
  for (Patch& patch : patches) {
    if (patch.faces.empty()) continue;
    Shell& shell = shells.emplace_back(Shell{std::move(patch.faces), {}});
    for (const Polygon& rim : loops_of(std::move(patch.rim), triangles.vertices))
      shell.holes.push_back({rim, cap_of(rim)});
  }
  return shells;
}

}  // namespace riada
