#include "fountain.hpp"
#include "helpers.hpp"
#include "neighbors/plan.hpp"

namespace riada::fountain {
namespace {

ON_EACH_BACKEND(Programs);

struct Fountain {
  Program program;
  Layout layout;
  std::unique_ptr<Executor> executor;

  /// Every second round adds a row.
  Fountain(float length, float spacing, float rounds) {
    const Program add_row = Program().append<PlaceRow>(row_length).move_and_sort().run<Count>();
    program.repeat_until(done, Program().when(odd, add_row).run<NextRound>());
    const GridPlan plan = plan_grid({.dimensions = 2, .radius = 1.2, .points = 100, .bounds = {}});
    const auto unit =
        static_cast<float>(256 * ticks_per_cell / plan.ticks_per_metre[0] / Space::lap);
    layout.dimensions = 2;
    layout.grid = plan.grid;
    layout.space = {{}, {unit, unit, 1}, {256 * ticks_per_cell, 256 * ticks_per_cell, 0}, {}, 1.2f};
    layout.fields.add(program.steps());
    if constexpr (RIADA_WITH_CUDA != 0) {
      if (Programs::GetParam() == Backend::cuda) executor = on_cuda(layout);
    }
    if (!executor) executor = on_cpu(layout);
    executor->write_particles(Particles(layout.fields.records(), 0));
    executor->write_globals(std::array{length, spacing, rounds}, row_length);
  }

  void run_with_room(std::size_t capacity) const {
    executor->reserve(capacity);
    executor->write_globals(std::array{0.0f}, done);
    executor->run(program);
  }

  [[nodiscard]] std::vector<float> counts_by_id() const {
    const Particles particles = executor->read_particles().get();
    std::vector<float> counts(particles.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
      counts.at(particles.id(i)) = particles.number(Density<float, 2>::info, i);
    return counts;
  }
};

TEST_P(Programs, LoopBranchAppendAndYieldForRoom) {
  const Fountain fountain(4, 1, 6);
  fountain.run_with_room(9);
  EXPECT_EQ(fountain.executor->read_globals()[rounds_left], 2);
  EXPECT_THAT(fountain.counts_by_id(), testing::ElementsAre(3, 4, 4, 3, 3, 4, 4, 3));
  fountain.run_with_room(100);
  EXPECT_THAT(fountain.counts_by_id(), testing::ElementsAre(3, 4, 4, 3, 4, 5, 5, 4, 3, 4, 4, 3));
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
  EXPECT_EQ(fountain.counts_by_id(), std::vector<float>(3000, 3000));
}

TEST_P(Programs, TellParticlesWholeLapsApartFromNeighbours) {
  const Fountain fountain(50, 256 * 1.2f, 2);
  fountain.run_with_room(100);
  EXPECT_EQ(fountain.counts_by_id(), std::vector<float>(50, 1));
}

}  // namespace
}  // namespace riada::fountain
