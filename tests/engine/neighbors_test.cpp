#include <future>
#include <random>

#include "clouds.hpp"
#include "helpers.hpp"
#include "neighbors/machine.hpp"

namespace riada {
namespace {

using testing::ElementsAre;
using Cloud = std::vector<Vector>;
using Ids = std::vector<std::int32_t>;

constexpr std::array kinds{IndexKind::grid, IndexKind::hash};

/// Keeps points in the memory of the back end under test.
struct Bench {
  Backend backend;
  std::unique_ptr<Machine> machine = make_machine({.backend = backend});
  PointBuffer points{*machine};
  PointBuffer queries{*machine};

  NeighborIndex index(const Points& given, NeighborOptions options) {
    options.backend = backend;
    return {points.copy_of(given), options};
  }
};

ON_BACKENDS(Neighbors, Backend::cpu, Backend::cuda);

NeighborLists find(const Points& points, const NeighborOptions& options,
                   Backend backend = Neighbors::GetParam()) {
  return Bench{backend}.index(points, options).lists();
}

NeighborOptions within(double radius, IndexKind kind = IndexKind::automatic, double period = 0) {
  return {radius, {period, period, period}, kind};
}

std::size_t pairs(const Cloud& points, const NeighborOptions& options) {
  return find(points, options).indices.size() / 2;
}

Point separation(const Vector& from, const Vector& to, const Vector& periods) {
  return Point::of([&](int a) {
    return periods[a] > 0 ? std::remainder(to[a] - from[a], periods[a]) : to[a] - from[a];
  });
}

Ids list_of(const NeighborLists& lists, std::size_t i) {
  return {lists.indices.data() + lists.offsets[i], lists.indices.data() + lists.offsets[i + 1]};
}

void expect_brute_force(const NeighborLists& lists, const Points& points,
                        const NeighborOptions& options,
                        const NeighborIndex::Queries& queries = {}) {
  const Points askers = queries.value_or(points);
  ASSERT_EQ(lists.offsets.size(), askers.count + 1);
  for (std::size_t i = 0; i < askers.count; ++i) {
    Ids expected;
    for (std::size_t j = 0; j < points.count; ++j) {
      if ((queries || i != j) && askers.cloud_of(i) == points.cloud_of(j) &&
          length(separation(askers[i], points[j], options.periods)) <= options.radius)
        expected.push_back(static_cast<std::int32_t>(j));
    }
    Ids found = list_of(lists, i);
    std::sort(found.begin(), found.end());
    ASSERT_EQ(found, expected) << "point " << i;
  }
}

/// A random cloud as tightly packed numbers, every other one in a batch.
template <class Real>
struct Sample {
  NeighborOptions options;
  std::vector<Real> numbers;
  Ids batch;
  Points points;   ///< The first three quarters.
  Points queries;  ///< The last half.

  explicit Sample(unsigned seed) {
    const auto [cloud, request] = random_cloud(seed);
    options = {request.radius, request.periods, request.kind};
    const int dimensions = request.dimensions;
    const std::size_t half = cloud.size() / 2;
    for (const Vector& point : cloud) {
      numbers.insert(numbers.end(), point.begin(), point.begin() + dimensions);
      batch.push_back(
          static_cast<std::int32_t>(batch.size() % (batch.size() < 3 * half / 2 ? 3 : 5)));
    }
    const bool batched = seed / 4 % 2 == 1;
    points = {numbers.data(), 3 * half / 2, dimensions, batched ? batch.data() : nullptr};
    queries = {&numbers[half * dimensions], half, dimensions, batched ? &batch[half] : nullptr};
  }
};

template <class Real>
void expect_sample(unsigned seed) {
  SCOPED_TRACE(seed);
  const Sample<Real> sample(seed);
  Bench bench{Neighbors::GetParam()};
  NeighborIndex index = bench.index(sample.points, sample.options);
  expect_brute_force(index.lists(), sample.points, sample.options);
  expect_brute_force(index.lists(bench.queries.copy_of(sample.queries)), sample.points,
                     sample.options, sample.queries);
}

TEST_P(Neighbors, MatchBruteForceOnRandomClouds) {
  for (unsigned seed = 0; seed < 80; ++seed) {
    expect_sample<double>(seed);
    expect_sample<float>(seed + 80);
  }
}

TEST_P(Neighbors, AreToldApartAtTheVeryEdgeOfTheRadius) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  Cloud points;
  for (int pair = 0; pair < 1000; ++pair) {
    const Point at = Point::of([&](int) { return 8 * normal(random); });
    const Point direction = Point::of([&](int) { return power<3>(normal(random)); });
    const double distance = 1 + (pair % 2 == 0 ? 1 : -1) * std::pow(0.1, 3 + pair % 9);
    points.insert(points.end(),
                  {vector_of(at), vector_of(at + (distance / length(direction)) * direction)});
  }
  for (const IndexKind kind : kinds)
    expect_brute_force(find(points, within(1, kind)), points, within(1));
  for (const double stray : {1e5, 1e7, 9e8}) {
    points.push_back({stray, -stray, stray});
    expect_brute_force(find(points, within(1)), points, within(1));
  }
  EXPECT_EQ(pairs(lattice(5, 0, 1), within(1)), 300);
}

TEST_P(Neighbors, OfQueriesFarOutsideTheCloud) {
  Cloud queries = lattice(14, -6, 0.9);
  queries.push_back({1e8, 0, -1e8});
  for (const Cloud& points : {lattice(4, -1, 0.7), lattice(1, -1, 1)}) {
    for (const IndexKind kind : kinds) {
      Bench bench{GetParam()};
      NeighborIndex index = bench.index(points, within(1.3, kind));
      expect_brute_force(index.lists(bench.queries.copy_of(queries)), points, within(1.3), queries);
    }
  }
}

TEST_P(Neighbors, AcrossZeroAndAtNegativeCoordinates) {
  for (const IndexKind kind : kinds) {
    EXPECT_EQ(pairs({{-1.1, 0, 0}, {-0.45, 0, 0}, {0.15, 0, 0}}, within(0.7, kind)), 2);
    EXPECT_EQ(pairs(lattice(5, -20, 1), within(1.1, kind)), 300);
  }
}

TEST_P(Neighbors, InPeriodsOfFewCells) {
  for (const IndexKind kind : kinds) {
    const NeighborLists lists = find(lattice(6, 0.05, 0.1), within(0.18, kind, 0.6));
    for (std::size_t i = 0; i <= 216; ++i) EXPECT_EQ(lists.offsets[i], 26 * i);
    EXPECT_EQ(pairs({{0.1, 0, 0}, {0.9, 0, 0}, {1.5, 0, 0}}, within(1, kind, 2.2)), 3);
    EXPECT_EQ(pairs({{0, 0, 0}, {1, 0, 0}}, within(1, kind, 2)), 1);
  }
  EXPECT_THAT([] { pairs({}, within(1, IndexKind::automatic, 1.9)); },
              throws("less than twice the radius"));
}

TEST_P(Neighbors, AreNotRepeatedInATinyHash) {
  Cloud points;
  for (int copy = 0; copy < 3; ++copy) {
    for (const Vector& point : lattice(5, -20 + 4.4 * 32 * copy, 1)) points.push_back(point);
  }
  Bench bench{GetParam()};
  NeighborIndex index = bench.index(points, within(1.1, IndexKind::hash));
  EXPECT_EQ(index.view().chart.grid.slots, 2);
  EXPECT_EQ(index.lists().indices.size(), 3 * 600);
  EXPECT_GT(index.statistics().collision_share, 0);
}

TEST_P(Neighbors, FarApartTakeMemoryByThePoint) {
  Cloud points = lattice(20, 8500, 1.0 / 128);
  points.push_back({});
  EXPECT_EQ(pairs(points, within(0.01)), 22800);
  const NeighborStatistics statistics = Bench{GetParam()}.index(points, within(0.01)).statistics();
  EXPECT_EQ(statistics.index, IndexKind::hash);
  EXPECT_LT(statistics.memory_bytes, 200 * points.size());
  EXPECT_DOUBLE_EQ(statistics.neighbors_per_point, 2 * 22800.0 / 8001);
}

TEST_P(Neighbors, HaveNoCap) {
  for (const std::size_t count : {200, 1500}) {
    Cloud points = lattice(12, 0, 0.01);
    points.resize(count);
    for (const IndexKind kind : kinds)
      expect_brute_force(find(points, within(1, kind)), points, within(1));
  }
}

TEST_P(Neighbors, OnTwoThreadsAtOnceComeInOneOrder) {
  const Cloud points = lattice(25, 0, 1);
  const NeighborLists alone = find(points, {.radius = 2.1, .threads = 1}, Backend::cpu);
  auto other = std::async(std::launch::async, find, points, within(2.1), GetParam());
  EXPECT_EQ(find(points, within(2.1)).indices, alone.indices);
  EXPECT_EQ(other.get().indices, alone.indices);
}

TEST_P(Neighbors, OfDegenerateInput) {
  EXPECT_THAT(find({}, within(1)).offsets, ElementsAre(0));
  EXPECT_THAT(find(Cloud{{1, 2, 3}}, within(1)).offsets, ElementsAre(0, 0));
  EXPECT_THAT(
      [] {
        pairs({{}, {0, NAN, 0}}, within(1));
      },
      throws("point 1 has the coordinate nan"));
  EXPECT_THAT(
      [] {
        pairs({{INFINITY, 0, 0}}, within(1));
      },
      throws("point 0 has the coordinate inf"));
  EXPECT_THAT([] { pairs({{}}, within(0)); }, throws("the radius is 0"));
  EXPECT_THAT([] { pairs({{}}, within(-1)); }, throws("the radius is -1"));
  EXPECT_THAT([] { Bench{GetParam()}.index({}, within(1)).fill({}); }, throws("call prepare"));
}

TEST_P(Neighbors, TooManyForMemoryAreRefusedBeforeAllAreCounted) {
  Bench bench{GetParam()};
  NeighborIndex index = bench.index(lattice(100, 0, 1), within(1000));
  Buffer<std::int64_t> offsets(*bench.machine);
  EXPECT_THAT([&] { index.prepare(offsets.room_for(1'000'001), {}, 1000); },
              throws("too many for the"));
}

TEST_P(Neighbors, ComeWithCountsPairsDistancesAndSeparations) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Sample<double> sample(seed);
    const int dimensions = sample.points.dimensions;
    Bench bench{GetParam()};
    Machine& machine = *bench.machine;
    NeighborIndex index = bench.index(sample.points, sample.options);
    const Points queries = bench.queries.copy_of(sample.queries);
    Buffer<std::int64_t> offsets(machine);
    Buffer<std::int32_t> counts(machine), indices(machine), pairs(machine);
    Buffer<float> distances(machine);
    Buffer<double> separations(machine);
    index.count(counts.room_for(queries.count), queries);
    const std::int64_t total = index.prepare(offsets.room_for(queries.count + 1), queries);
    index.fill({indices.room_for(total), pairs.room_for(2 * total), distances.room_for(total),
                separations.room_for(dimensions * total)});

    const Ids ends = to_host(machine, pairs.data(), 2 * total);
    const auto lengths = to_host(machine, distances.data(), total);
    const auto vectors = to_host(machine, separations.data(), dimensions * total);
    Ids tally(queries.count);
    for (std::int64_t e = 0; e < total; ++e) {
      ++tally.at(ends[2 * e]);
      const Point apart = separation(sample.queries[ends[2 * e]], sample.points[ends[2 * e + 1]],
                                     sample.options.periods);
      ASSERT_FLOAT_EQ(lengths[e], length(apart));
      for (int a = 0; a < dimensions; ++a)
        ASSERT_NEAR(vectors[dimensions * e + a], apart[a], 1e-13 * sample.options.radius);
    }
    EXPECT_EQ(to_host(machine, counts.data(), queries.count), tally);
  }
}

TEST_P(Neighbors, FollowMovingPointsInTheSameMemory) {
  Cloud points = lattice(10, 0, 0.6);
  Bench bench{GetParam()};
  NeighborIndex index = bench.index(points, within(1));
  index.lists();
  const std::size_t bytes = index.statistics().memory_bytes;
  for (int step = 0; step < 3; ++step) {
    for (Vector& point : points) point[0] += 5 + 0.2 * std::sin(point[1] + point[2]);
    index.update(bench.points.copy_of(points));
    expect_brute_force(index.lists(), points, within(1));
    EXPECT_EQ(index.statistics().memory_bytes, bytes);
  }
}

TEST(NeighborView, VisitsTheListsInTheirOrder) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    const Sample<float> sample(seed);
    NeighborIndex index(sample.points, sample.options);
    const NeighborLists lists = index.lists();
    const NeighborView view = index.view();
    for (std::size_t rank = 0; rank < view.size(); ++rank) {
      const std::int32_t i = view.point_at(rank);
      Ids visited;
      view.for_each_neighbor(i, [&](std::int32_t j, const Vector& apart) {
        visited.push_back(j);
        EXPECT_NEAR(apart[0],
                    separation(sample.points[i], sample.points[j], sample.options.periods)[0],
                    1e-13 * sample.options.radius);
      });
      ASSERT_EQ(visited, list_of(lists, i));
    }
  }
}

TEST(Hash, SpreadsMirroredBlocksBetterThanChance) {
  Grid grid = plan_grid({.radius = 1, .bounds = {}, .kind = IndexKind::hash}).grid;
  std::vector<Ticks> blocks;
  for (const Vector& at : lattice(32, -15.5, 1)) {
    blocks.push_back(grid.locate({std::llrint(32 * ticks_per_cell * at[0]),
                                  std::llrint(4 * ticks_per_cell * at[1]),
                                  std::llrint(4 * ticks_per_cell * at[2])}));
  }
  grid.slots = 2 * blocks.size();
  // By chance, at a load of a half, 9.0% of all slots are shared, and 39.3% are occupied.
  EXPECT_LT(collision_share(grid, blocks), 0.090 / 0.393);
}

TEST(Hash, LetsBlocksShareASlotWithoutACollision) {
  Grid grid = plan_grid({.radius = 1, .bounds = {}, .kind = IndexKind::hash}).grid;
  grid.slots = 1;
  const auto cell = [&](std::int64_t x) { return grid.locate({x * ticks_per_cell, 0, 0}); };
  EXPECT_EQ(collision_share(grid, std::vector{cell(-1), cell(0)}), 0);
  EXPECT_EQ(collision_share(grid, std::vector{cell(-1), cell(0), cell(32)}), 0.5);
}

}  // namespace
}  // namespace riada
