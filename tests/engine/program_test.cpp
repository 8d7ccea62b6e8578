#include "backends/webgpu/executor.hpp"
#include "clouds.hpp"
#include "fountain.hpp"
#include "helpers.hpp"

namespace riada::fountain {
namespace {

ON_EACH_BACKEND(Programs);

/// A lap of 256 cells on each open axis.
Layout layout_of(const GridRequest& request) {
  const GridPlan plan = plan_grid(request);
  Layout layout;
  layout.dimensions = request.dimensions;
  layout.grid = plan.grid;
  layout.fields.add(Program().run<Count>().steps());
  Space& space = layout.space;
  space.radius = static_cast<float>(request.radius);
  for (int a = 0; a < request.dimensions; ++a) {
    space.periodic[a] = request.periods[a] > 0;
    space.ticks_per_lap[a] = ticks_per_cell * (space.periodic[a] ? plan.grid.axes[a].cells : 256);
    space.unit[a] =
        static_cast<float>(space.ticks_per_lap[a] / plan.ticks_per_metre[a] / Space::lap);
  }
  return layout;
}

std::unique_ptr<Executor> executor_of(const Layout& layout,
                                      const std::vector<Vector>& points = {}) {
  std::unique_ptr<Executor> executor;
  if constexpr (RIADA_WITH_CUDA != 0) {
    if (Programs::GetParam() == Backend::cuda) executor = on_cuda(layout);
  }
  if constexpr (RIADA_WITH_WEBGPU != 0) {
    if (Programs::GetParam() == Backend::webgpu)
      executor = make_webgpu_executor(layout, wgsl::tracers_of(Passes()));
  }
  if (!executor) executor = on_cpu(layout);
  Particles particles(layout.fields.records(), points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    layout.space.encode(points[i], particles.records[low_record][i],
                        particles.records[high_record][i]);
    particles.records[high_record][i].words[last_word] = i;
  }
  executor->write_particles(std::move(particles));
  executor->write_globals(std::array{layout.space.radius}, radius);
  return executor;
}

std::vector<float> counts_by_id(Executor& executor) {
  const Particles particles = executor.read_particles().get();
  std::vector<float> counts(particles.size());
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts.at(particles.id(i)) = particles.number(Density<float, 2>::info, i);
  return counts;
}

/// Every second round adds a row.
struct Fountain {
  Program program;
  Layout layout = layout_of({.dimensions = 2, .radius = 1.2, .points = 100, .bounds = {}});
  std::unique_ptr<Executor> executor = executor_of(layout);

  Fountain(float length, float spacing, float rounds) {
    const Program add_row = Program().append<PlaceRow>(row_length).move_and_sort().run<Count>();
    program.repeat_until(done, Program().when(odd, add_row).run<NextRound>());
    executor->write_globals(std::array{length, spacing, rounds}, row_length);
  }

  void run_with_room(std::size_t capacity) const {
    executor->reserve(capacity, layout.grid);
    executor->write_globals(std::array{0.0f}, done);
    executor->run(program);
  }
};

/// The executor's own index finds what the plain search does, which is held to brute force.
void expect_neighbors(const std::vector<Vector>& points, GridRequest request,
                      std::uint32_t slots = 0) {
  const NeighborLists lists = index_of(points, request).lists();
  std::vector<float> expected(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    expected[i] = static_cast<float>(1 + lists.offsets[i + 1] - lists.offsets[i]);
  request.points = points.size();
  Layout layout = layout_of(request);
  if (slots > 0) layout.grid.slots = slots;
  const auto executor = executor_of(layout, points);
  executor->run(Program().sort().run<Count>());
  EXPECT_EQ(counts_by_id(*executor), expected);
}

TEST_P(Programs, FindTheNeighboursOfHardInputs) {
  const auto within = [](double radius, double period = 0) {
    return GridRequest{.radius = radius, .bounds = {}, .periods = {period, period, period}};
  };
  expect_neighbors({{-1.1, 0, 0}, {-0.45, 0, 0}, {0.15, 0, 0}}, within(0.7));
  for (const std::uint32_t slots : {1, 2, 8})
    expect_neighbors(lattice(5, -20, 1), within(1.1), slots);
  expect_neighbors(lattice(6, 0.05, 0.1), within(0.18, 0.6));
  expect_neighbors({{0.1, 0, 0}, {0.9, 0, 0}, {1.5, 0, 0}}, within(1, 2.2));
  std::vector<Vector> far = lattice(20, 8500, 1.0 / 128);
  far.push_back({});
  expect_neighbors(far, within(0.01));
  expect_neighbors(lattice(6, -0.2, 0.08), within(1));
}

TEST_P(Programs, FindTheNeighboursOfRandomClouds) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    auto [points, request] = random_cloud(seed);
    request.bounds = {Vector{-9, -9, -9}, Vector{9, 9, 9}};
    for (Vector& corner : *request.bounds)
      corner = vector_of(point_of(points[0]) + request.radius * point_of(corner));
    expect_neighbors(points, request);
  }
}

TEST_P(Programs, ReachEveryParticle) {
  for (const std::size_t count : {0, 257, 4'194'241}) {
    std::vector<Vector> points(count);
    for (std::size_t i = 0; i < count; ++i)
      points[i] = {1.1 * static_cast<double>(i % 2048), 1.1 * static_cast<int>(i / 2048), 0};
    const Layout layout = layout_of({.dimensions = 2, .radius = 1, .points = count, .bounds = {}});
    try {
      const auto executor = executor_of(layout, points);
      executor->run(Program().sort().run<Count>());
      EXPECT_TRUE(counts_by_id(*executor) == std::vector<float>(count, 1));
    } catch (const InputError& refusal) {
      EXPECT_THAT(refusal.what(),
                  testing::ContainsRegex("^4194241 particles need .* limit is [0-9]+"));
    }
  }
}

TEST_P(Programs, LoopBranchAppendAndYieldForRoom) {
  const Fountain fountain(4, 1, 6);
  fountain.run_with_room(9);
  EXPECT_EQ(fountain.executor->read_globals()[rounds_left], 2);
  EXPECT_THAT(counts_by_id(*fountain.executor), testing::ElementsAre(3, 4, 4, 3, 3, 4, 4, 3));
  fountain.run_with_room(100);
  EXPECT_THAT(counts_by_id(*fountain.executor),
              testing::ElementsAre(3, 4, 4, 3, 4, 5, 5, 4, 3, 4, 4, 3));
  EXPECT_EQ(fountain.executor->read_globals()[most_neighbors], 5);

  fountain.executor->run(fountain.program);
  EXPECT_EQ(fountain.executor->read_globals()[rounds_left], 0)
      << "a loop that is done runs no more";
}

TEST_P(Programs, RefuseToAppendWithoutRoom) {
  const Fountain fountain(4, 1, 6);
  fountain.executor->write_globals(std::array{1.0f}, odd);
  EXPECT_THAT([&] { fountain.run_with_room(3); },
              throws<RunError>("more particles than it had room for"));
}

TEST_P(Programs, CountAClumpTooDenseForAnyList) {
  const Fountain fountain(3000, 1e-4f, 2);
  fountain.run_with_room(6000);
  EXPECT_EQ(counts_by_id(*fountain.executor), std::vector<float>(3000, 3000));
}

TEST_P(Programs, TellParticlesWholeLapsApartFromNeighbours) {
  const Fountain fountain(50, 256 * 1.2f, 2);
  fountain.run_with_room(100);
  EXPECT_EQ(counts_by_id(*fountain.executor), std::vector<float>(50, 1));
}

}  // namespace
}  // namespace riada::fountain
