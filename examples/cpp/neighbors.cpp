// Lists the neighbours on a periodic lattice, then visits them without lists.
#include <iostream>
#include <riada/neighbors.hpp>

int main() {
  std::vector<std::array<float, 2>> points;
  for (int y = 0; y < 10; ++y) {
    for (int x = 0; x < 10; ++x) points.push_back({static_cast<float>(x), static_cast<float>(y)});
  }

  riada::NeighborIndex index(points, {.radius = 1.5, .periods = {10, 10}});
  const riada::NeighborLists lists = index.lists();
  std::cout << "Point 0 has " << lists.offsets[1] << " neighbours\n";

  points[0][0] += 0.05f;
  index.update(points);
  double pull = 0;
  index.view().for_each_neighbor(0, [&](int, const riada::Vector& apart) { pull += apart[0]; });
  std::cout << "Once it has moved, they pull it back by " << pull << "\n";
  return lists.offsets[1] == 8 && std::abs(pull + 0.4) < 1e-6 ? 0 : 1;
}
