#include "geometry/weld.hpp"

#include <tbb/parallel_sort.h>

#include <memory_resource>
#include <numeric>
#include <string_view>
#include <unordered_map>

#include "geometry/tree.hpp"

namespace riada {
namespace {

using Corners = std::array<std::uint32_t, 3>;

constexpr double widest_crack = 2e-5;  // Of the mesh's size: what printing six digits can open.

struct PlaceHash {
  std::size_t operator()(Vector place) const {
    for (double& x : place) x += 0.0;  // It turns -0 into 0.
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&place), sizeof place});
  }
};

void rename_vertices(Triangles& triangles, const std::vector<std::uint32_t>& names) {
  for (Corners& corners : triangles.corners) {
    for (std::uint32_t& vertex : corners) vertex = names[vertex];
  }
  std::erase_if(triangles.corners,
                [](const Corners& c) { return c[0] == c[1] || c[1] == c[2] || c[2] == c[0]; });
}

/// A triangle and its reverse both stay, since parts that touch have such pairs. But if most have
/// one, the file was saved two-sided.
void drop_repeats(Triangles& triangles) {
  using Turned = std::pair<Corners, bool>;
  std::vector<Turned> sorted;
  sorted.reserve(triangles.corners.size());
  for (Corners corners : triangles.corners) {
    std::rotate(corners.begin(), std::ranges::min_element(corners), corners.end());
    const auto [low, high] = std::minmax(corners[1], corners[2]);
    sorted.emplace_back(Corners{corners[0], low, high}, corners[1] > corners[2]);
  }
  tbb::parallel_sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  std::vector<Turned> one_sided;
  each_run(sorted, &Turned::first, [&](auto sides) { one_sided.push_back(sides[0]); });
  if (10 * sorted.size() > 19 * one_sided.size()) sorted = one_sided;
  triangles.corners.clear();
  for (const auto& [c, reversed] : sorted)
    triangles.corners.push_back(reversed ? Corners{c[0], c[2], c[1]} : c);
}

std::vector<Side> sorted_sides(const Triangles& triangles) {
  std::vector<Side> sides;
  sides.reserve(3 * triangles.corners.size());
  for (std::uint32_t t = 0; t < triangles.corners.size(); ++t) {
    for (std::uint32_t k = 0; k < 3; ++k) {
      const auto [low, high] =
          std::minmax(triangles.corners[t][k], triangles.corners[t][(k + 1) % 3]);
      sides.push_back({std::uint64_t{low} << 32 | high, t, k});
    }
  }
  tbb::parallel_sort(sides);
  return sides;
}

/// Merges the ends of open edges that nearly meet. Returns whether there were any.
bool close_cracks(Triangles& triangles, const std::vector<Side>& sides) {
  std::vector<std::uint32_t> loose;
  each_run(sides, &Side::edge, [&](auto shared) {
    if (shared.size() > 1) return;
    loose.push_back(shared[0].edge >> 32);
    loose.push_back(static_cast<std::uint32_t>(shared[0].edge));
  });
  std::ranges::sort(loose);
  loose.erase(std::unique(loose.begin(), loose.end()), loose.end());

  Box bounds = no_box;
  for (const Vector& vertex : triangles.vertices) bounds = enclose(bounds, {vertex, vertex});
  const double reach = widest_crack * longest_side(bounds);
  const auto spot = [&](std::size_t k) { return box_at(point_of(triangles.vertices[loose[k]])); };
  const Tree tree(loose.size(), spot);
  std::vector<std::uint32_t> names(triangles.vertices.size());
  std::iota(names.begin(), names.end(), 0);
  bool merged = false;
  for (std::size_t k = 0; k < loose.size(); ++k) {
    if (names[loose[k]] != loose[k]) continue;
    const auto gap = [&](const Box& box) { return gap_between(box, spot(k)); };
    tree.search(reach, gap, [&](std::uint32_t other) {
      if (other <= k || gap(spot(other)) > reach) return;
      names[loose[other]] = loose[k];
      merged = true;
    });
  }
  rename_vertices(triangles, names);
  return merged;
}

}  // namespace

void merge_equal_vertices(Triangles& triangles) {
  // An STL file has each vertex about six times, and only one of those need be sorted.
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<Vector, std::uint32_t, PlaceHash> firsts(triangles.vertices.size() / 4,
                                                                   &memory);
  std::vector<std::uint32_t> names(triangles.vertices.size());
  for (std::uint32_t k = 0; k < names.size(); ++k)
    names[k] = firsts.try_emplace(triangles.vertices[k], k).first->second;
  rename_vertices(triangles, names);

  std::vector<std::pair<Vector, std::uint32_t>> sorted(firsts.begin(), firsts.end());
  tbb::parallel_sort(sorted);
  triangles.vertices = std::vector<Vector>();
  for (const auto& [vertex, first] : sorted) {
    names[first] = triangles.vertices.size();
    triangles.vertices.push_back(vertex);
  }
  rename_vertices(triangles, names);
}

std::vector<Side> weld(Triangles& triangles) {
  merge_equal_vertices(triangles);
  drop_repeats(triangles);
  std::vector<Side> sides = sorted_sides(triangles);
  if (!close_cracks(triangles, sides)) return sides;
  drop_repeats(triangles);
  return sorted_sides(triangles);
}

}  // namespace riada
