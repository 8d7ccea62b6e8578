#include <future>
#include <random>

#include "clouds.hpp"
#include "helpers.hpp"
#include "neighbors/search.hpp"

namespace riada {
namespace {

ON_BACKENDS(Neighbors, Backend::cpu, Backend::cuda);

constexpr std::size_t gigabyte = 1 << 30;
constexpr std::array kinds{IndexKind::grid, IndexKind::hash};

NeighborLists find(const Search& search, Backend backend = Neighbors::GetParam()) {
  if constexpr (RIADA_WITH_CUDA != 0) {
    if (backend == Backend::cuda) return find_on_cuda(search, gigabyte);
  }
  return find_on_cpu(search, gigabyte);
}

Search search_of(const std::vector<Vector>& points, double radius,
                 IndexKind kind = IndexKind::automatic, double period = 0) {
  return {points,
          {.radius = radius, .bounds = {}, .periods = {period, period, period}, .kind = kind}};
}

std::size_t pairs(const Search& search) { return find(search).indices.size() / 2; }

void expect_brute_force(const std::vector<Vector>& points, const GridRequest& request,
                        const NeighborLists& lists) {
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    std::vector<std::uint32_t> expected;
    for (std::uint32_t j = 0; j < points.size(); ++j) {
      const Point apart = Point::of([&](int a) {
        const double plain = points[i][a] - points[j][a];
        return request.periods[a] > 0 ? std::remainder(plain, request.periods[a]) : plain;
      });
      if (i != j && length(apart) <= request.radius) expected.push_back(j);
    }
    std::vector found(lists.indices.data() + lists.offsets[i],
                      lists.indices.data() + lists.offsets[i + 1]);
    std::sort(found.begin(), found.end());
    ASSERT_EQ(found, expected) << "point " << i;
  }
}

TEST_P(Neighbors, MatchBruteForceOnRandomClouds) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const auto [points, request] = random_cloud(seed);
    expect_brute_force(points, request, find(Search(points, request)));
  }
}

TEST_P(Neighbors, KeepPairsAtTheVeryEdgeOfTheRadius) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<Vector> points;
  for (int pair = 0; pair < 1500; ++pair) {
    const Point at = Point::of([&](int) { return 8 * normal(random); });
    const Point direction = Point::of([&](int) { return power<3>(normal(random)); });
    points.insert(points.end(),
                  {vector_of(at), vector_of(at + (0.9999999 / length(direction)) * direction)});
  }
  for (const IndexKind kind : kinds)
    expect_brute_force(points, {.radius = 1, .bounds = {}}, find(search_of(points, 1, kind)));
}

TEST_P(Neighbors, OutsideTheGridAreClampedAndKept) {
  const std::vector<Vector> points = lattice(9, -4, 0.9);
  const GridRequest request{
      .radius = 1.3, .bounds = {{Vector{-1, -1, -1}, Vector{1, 1, 2}}}, .kind = IndexKind::grid};
  expect_brute_force(points, request, find(Search(points, request)));
}

TEST_P(Neighbors, AcrossZeroAndAtNegativeCoordinates) {
  for (const IndexKind kind : kinds) {
    EXPECT_EQ(pairs(search_of({{-1.1, 0, 0}, {-0.45, 0, 0}, {0.15, 0, 0}}, 0.7, kind)), 2);
    EXPECT_EQ(pairs(search_of(lattice(5, -20, 1), 1.1, kind)), 300);
  }
}

TEST_P(Neighbors, InPeriodsOfFewCells) {
  for (const IndexKind kind : kinds) {
    const NeighborLists lists = find(search_of(lattice(6, 0.05, 0.1), 0.18, kind, 0.6));
    for (std::size_t i = 0; i <= 216; ++i) EXPECT_EQ(lists.offsets[i], 26 * i);
    EXPECT_EQ(pairs(search_of({{0.1, 0, 0}, {0.9, 0, 0}, {1.5, 0, 0}}, 1, kind, 2.2)), 3);
  }
  EXPECT_THAT([] { search_of({}, 1, IndexKind::automatic, 1.9); },
              throws("less than twice the radius"));
}

TEST_P(Neighbors, AreNotRepeatedInATinyHash) {
  for (const std::uint32_t slots : {1, 2, 8}) {
    Search search = search_of(lattice(5, -20, 1), 1.1, IndexKind::hash);
    search.grid.slots = slots;
    EXPECT_EQ(pairs(search), 300);
  }
}

TEST_P(Neighbors, FarApartTakeMemoryByThePoint) {
  std::vector<Vector> points = lattice(20, 8500, 1.0 / 128);
  points.push_back({});
  const Search search = search_of(points, 0.01);
  EXPECT_EQ(pairs(search), 22800);
  EXPECT_LT(index_bytes(search.grid, points.size()), 100 * points.size());
}

TEST_P(Neighbors, HaveNoCap) {
  std::vector<Vector> points = lattice(6, -0.2, 0.08);
  points.resize(200);
  for (const IndexKind kind : kinds)
    EXPECT_EQ(find(search_of(points, 1, kind)).indices.size(), 200 * 199);
}

TEST_P(Neighbors, OnTwoThreadsAtOnce) {
  const Search search = search_of(lattice(25, 0, 1), 2.1);
  const NeighborLists alone = find(search);
  auto other = std::async(std::launch::async, find, search, GetParam());
  EXPECT_EQ(find(search).indices, alone.indices);
  EXPECT_EQ(other.get().indices, alone.indices);
}

TEST_P(Neighbors, OfDegenerateInput) {
  EXPECT_THAT(find(search_of({}, 1)).offsets, testing::ElementsAre(0));
  EXPECT_THAT(find(search_of({{1, 2, 3}}, 1)).offsets, testing::ElementsAre(0, 0));
  EXPECT_THAT([] { search_of({{}, {0, NAN, 0}}, 1); }, throws("point 1 has the coordinate nan"));
  EXPECT_THAT([] { search_of({{INFINITY, 0, 0}}, 1); }, throws("point 0 has the coordinate inf"));
  EXPECT_THAT([] { search_of({{}}, 0); }, throws("the radius is 0"));
  EXPECT_THAT([] { search_of({{}}, -1); }, throws("the radius is -1"));
  EXPECT_THAT([] { find(search_of(lattice(100, 0, 1), 1000)); }, throws("too many for the"));
}

TEST(Hash, SpreadsMirroredBlocksBetterThanChance) {
  std::vector<Vector> points = lattice(32, -15.5, 1);
  for (Vector& point : points) point = {32.001 * point[0], 4.001 * point[1], 4.001 * point[2]};
  Search search = search_of(points, 1, IndexKind::hash);
  search.grid.slots = 2 * points.size();
  // By chance, at a load of a half, 9.0% of all slots are shared, and 39.3% are occupied.
  EXPECT_LT(collision_share(search.grid, search.ticks), 0.090 / 0.393);
}

}  // namespace
}  // namespace riada
