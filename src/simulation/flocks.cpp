#include "simulation/flocks.hpp"

#include <numeric>

#include "geometry/region.hpp"
#include "geometry/tree.hpp"

namespace riada {
namespace {

using Numbers = std::vector<std::uint32_t>;

void halve(std::span<const std::uint32_t> solids, std::size_t most, std::vector<Numbers>& flocks) {
  if (solids.size() > most) {
    halve(solids.first(solids.size() / 2), most, flocks);
    halve(solids.subspan(solids.size() / 2), most, flocks);
  } else if (!solids.empty()) {
    flocks.emplace_back(solids.begin(), solids.end());
  }
}

}  // namespace

std::vector<Numbers> flocks_of(const Scene& scene) {
  Numbers all(scene.solids.size());
  std::iota(all.begin(), all.end(), 0);
  if (all.size() <= few_solids) return {all};

  // A flock's box is far cheaper to test than a solid, so there are more flocks than members.
  const auto most = std::max<std::size_t>(8, std::lround(std::sqrt(all.size() / 4)));
  std::vector<Numbers> flocks;
  for (const bool containers : {true, false}) {  // Those are near everything.
    Numbers some;
    std::ranges::copy_if(all, std::back_inserter(some),
                         [&](std::uint32_t k) { return scene.solids[k].container == containers; });
    const Tree tree(some.size(), [&](std::size_t k) {
      return bounds_of(scene.solids[some[k]].shape, scene.dimensions);
    });
    Numbers in_order;
    tree.search(
        endless, [](const Box&) { return 0.0; },
        [&](std::uint32_t k) { in_order.push_back(some[k]); });
    halve(in_order, most, flocks);
  }
  return flocks;
}

}  // namespace riada
