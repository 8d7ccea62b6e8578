#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "geometry/point.hpp"

namespace riada {

/// A hierarchy of boxes around numbered items, halved at the median of its longest side.
class Tree {
 public:
  Tree(std::size_t count, const std::function<Box(std::size_t)>& box_of);

  /// Calls `visit(item)` for the items of each leaf whose `gap(box)` is at most `limit`, nearer
  /// boxes first. The visitor may lower the limit. No box may have a lower gap than one around it.
  template <class Gap, class Visit>
  void search(const double& limit, const Gap& gap, const Visit& visit) const {
    if (!items_.empty() && gap(boxes_[1]) <= limit) descend(1, items_, limit, gap, visit);
  }

 private:
  static constexpr std::size_t leaf_size = 4;

  struct Entry {
    Point middle;
    std::uint32_t item;
  };

  void build(std::size_t node, std::span<Entry> entries,
             const std::function<Box(std::size_t)>& box_of);

  template <class Gap, class Visit>
  void descend(std::size_t node, std::span<const std::uint32_t> items, const double& limit,
               const Gap& gap, const Visit& visit) const {
    if (items.size() <= leaf_size) {
      for (const std::uint32_t item : items) visit(item);
      return;
    }
    const std::array halves{items.first(items.size() / 2), items.subspan(items.size() / 2)};
    const std::array gaps{gap(boxes_[2 * node]), gap(boxes_[2 * node + 1])};
    const int nearer = gaps[1] < gaps[0] ? 1 : 0;
    for (const int half : {nearer, 1 - nearer}) {
      if (gaps[half] <= limit) descend(2 * node + half, halves[half], limit, gap, visit);
    }
  }

  std::vector<Box> boxes_;  // The root is 1, and the halves of k are 2k and 2k + 1.
  std::vector<std::uint32_t> items_;
};

}  // namespace riada
