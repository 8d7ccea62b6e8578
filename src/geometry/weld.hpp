#pragma once

#include <functional>
#include <span>

#include "geometry/point.hpp"

namespace riada {

/// The side of a triangle from its corner `k` to the next.
struct Side {
  std::uint64_t edge;  ///< The same for all sides between two vertices.
  std::uint32_t triangle;
  std::uint32_t k;

  bool operator<(const Side& other) const { return edge < other.edge; }
};

/// Gives corners at one place one vertex, and drops the triangles that collapse.
void merge_equal_vertices(Triangles& triangles);

/// The same, but it also closes cracks and drops repeats. Returns the sides that are left, sorted.
std::vector<Side> weld(Triangles& triangles);

/// Calls `visit` with each run of items that are equal in `key`.
template <class Items, class Key, class Visit>
void each_run(const Items& items, const Key& key, const Visit& visit) {
  for (auto first = items.begin(); first != items.end();) {
    const auto end = std::find_if(first, items.end(), [&](const auto& item) {
      return std::invoke(key, item) != std::invoke(key, *first);
    });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace riada
