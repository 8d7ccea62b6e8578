#include "geometry/tree.hpp"

#include <tbb/parallel_invoke.h>

#include <bit>

namespace riada {

Tree::Tree(std::size_t count, const std::function<Box(std::size_t)>& box_of)
    : boxes_(2 * std::bit_ceil((count + leaf_size - 1) / leaf_size)), items_(count) {
  std::vector<Entry> entries(count);
  for (std::uint32_t i = 0; i < count; ++i) entries[i] = {middle_of(box_of(i)), i};
  build(1, entries, box_of);
  std::ranges::transform(entries, items_.begin(), &Entry::item);
}

void Tree::build(std::size_t node, std::span<Entry> entries,
                 const std::function<Box(std::size_t)>& box_of) {
  Box box = no_box;
  if (entries.size() <= leaf_size) {
    for (const Entry& entry : entries) box = enclose(box, box_of(entry.item));
    boxes_[node] = box;
    return;
  }
  for (const Entry& entry : entries) box = enclose(box, box_at(entry.middle));
  const Vector sides = vector_of(sides_of(box));
  const auto axis = static_cast<int>(std::ranges::max_element(sides) - sides.begin());
  const std::size_t half = entries.size() / 2;
  std::ranges::nth_element(entries, entries.begin() + half, {},
                           [&](const Entry& entry) { return entry.middle[axis]; });
  const auto lower = [&] { build(2 * node, entries.first(half), box_of); };
  const auto upper = [&] { build(2 * node + 1, entries.subspan(half), box_of); };
  if (entries.size() > 4096) {
    tbb::parallel_invoke(lower, upper);
  } else {
    lower();
    upper();
  }
  boxes_[node] = enclose(boxes_[2 * node], boxes_[2 * node + 1]);
}

}  // namespace riada
