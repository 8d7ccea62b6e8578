#include <numeric>
#include <random>

#include "bench/cases.hpp"
#include "neighbors/machine.hpp"
#include "program/stopwatch.hpp"

namespace riada::bench {
namespace {

using Cloud = std::vector<std::array<float, 3>>;

Cloud jittered_lattice(int side, bool shuffled) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> jitter(-0.25f, 0.25f);
  const auto near = [&](int node) { return static_cast<float>(node) + jitter(random); };
  Cloud cloud(side * side * side);
  for (int i = 0; i < side * side * side; ++i)
    cloud[i] = {near(i % side), near(i / side % side), near(i / side / side)};
  if (shuffled) std::shuffle(cloud.begin(), cloud.end(), random);
  return cloud;
}

/// Holds some lists to brute force.
bool samples_are_right(const Points& points, double radius, const NeighborLists& lists) {
  constexpr std::size_t samples = 16;
  for (std::size_t i = 0; i < points.count; i += points.count / samples + 1) {
    std::vector<std::int32_t> expected;
    const Vector a = points[i];
    for (std::size_t j = 0; j < points.count; ++j) {
      const Vector b = points[j];
      if (j != i && Chart::square({a[0] - b[0], a[1] - b[1], a[2] - b[2]}) <= radius * radius)
        expected.push_back(static_cast<std::int32_t>(j));
    }
    if (!std::is_permutation(expected.begin(), expected.end(), &lists.indices[lists.offsets[i]],
                             lists.indices.data() + lists.offsets[i + 1]))
      return false;
  }
  return true;
}

}  // namespace

Result find_lists(int side, double radius, IndexKind kind, const Options& options) {
  Backend backend = options.run.backend;
  if (backend == Backend::automatic)
    backend = find_device(Backend::cuda).usable ? Backend::cuda : Backend::cpu;
  const NeighborOptions search{
      .radius = radius, .index = kind, .backend = backend, .threads = options.run.threads};
  const auto machine = make_machine(search);
  Result result;
  for (const bool shuffled : {false, true}) {
    const Cloud cloud = jittered_lattice(side, shuffled);
    PointBuffer buffer(*machine);
    Buffer<std::int64_t> offsets(*machine);
    Buffer<std::int32_t> indices(*machine);
    const Points points = buffer.copy_of(cloud);
    NeighborIndex index(points, search);
    std::int64_t total = 0;
    std::array<double, 11> seconds{};
    for (double& time : seconds) {
      const Stopwatch watch;
      index.update(points);
      total = index.prepare(offsets.room_for(points.count + 1));
      index.fill({indices.room_for(total)});
      machine->wait();
      time = watch.seconds();
    }
    std::sort(seconds.begin(), seconds.end());
    result.figures.push_back({shuffled ? "ms in random order" : "ms in lattice order",
                              1e3 * seconds[seconds.size() / 2]});
    if (shuffled) result.figures.push_back({"neighbours", static_cast<double>(total)});
    const NeighborLists lists{to_host(*machine, offsets.data(), points.count + 1),
                              to_host(*machine, indices.data(), total)};
    if (!samples_are_right(cloud, radius, lists)) result.fault = "a list is wrong";
  }
  return result;
}

}  // namespace riada::bench
