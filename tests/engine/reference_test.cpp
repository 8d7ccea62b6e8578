// Holds every pass of a real run to the same pass in double precision over all pairs.
#include <set>

#include "helpers.hpp"
#include "program/storage.hpp"
#include "simulation/engine.hpp"
#include "solvers/passes.hpp"

namespace riada {
namespace {

ON_EACH_BACKEND(Reference);

struct State {
  Particles own;
  Particles particles;
  std::array<float, most_globals> globals;
};

Row row_of(const Particles& particles, std::size_t i) {
  Row row{};
  for (std::size_t r = 0; r < particles.records.size(); ++r) row[r] = particles.records[r][i];
  return row;
}

template <class Pass, int D>
auto all_pairs(const Layout& layout, const State& state, std::size_t i) {
  const auto globals =
      from_numbers<double, typename Pass::Globals>([&](std::size_t k) { return state.globals[k]; });
  const std::vector<double> numbers(layout.barriers.begin(), layout.barriers.end());
  const Table<Barrier<double, D>> barriers{
      reinterpret_cast<const Barrier<double, D>*>(numbers.data()),
      static_cast<int>(numbers.size() * sizeof(double) / sizeof(Barrier<double, D>))};
  const Space& space = layout.space;
  const Row own = row_of(state.own, i);
  const auto self = unpack<typename Pass::Self>(own, space);
  Pass pass{};
  if constexpr (PairPass<Pass>) {
    const Vector here = space.decode(own[low_record], own[high_record]);
    for (std::size_t j = 0; j < state.particles.size(); ++j) {
      const Vector there = space.decode(state.particles.records[low_record][j],
                                        state.particles.records[high_record][j]);
      const auto separation = Vec<double, D>::of([&](int a) {
        return space.periodic[a] ? std::remainder(here[a] - there[a], space.unit[a] * Space::lap)
                                 : here[a] - there[a];
      });
      if (length(separation) < space.radius) {
        pass.pair(globals, self, unpack<typename Pass::Other>(row_of(state.particles, j), space),
                  separation);
      }
    }
  }
  return pass.finish(globals, self, barriers);
}

template <class Pass, int D>
void check(const Layout& layout, const State& before, const State& after) {
  if constexpr (ScalarPass<Pass>) {
    auto globals = from_numbers<double, typename Pass::Globals>(
        [&](std::size_t k) { return before.globals[k]; });
    Pass::update(globals);
    const std::vector<double> expected = to_numbers<double>(globals);
    for (std::size_t k = 0; k < expected.size(); ++k)
      EXPECT_NEAR(after.globals[k], expected[k], 1e-5 * abs(expected[k])) << "word " << k;
  } else {
    // For each place that is written: the largest error, and the largest value.
    std::map<std::pair<int, int>, std::pair<double, double>> worst;
    std::map<int, double> maxima;
    for (std::size_t i = 0; i < before.own.size(); ++i) {
      all_pairs<Pass, D>(layout, before, i)
          .for_each_number([&](FieldInfo::Kind kind, int record, int word, double value) {
            if (kind == FieldInfo::Kind::maximum)
              return void(maxima[word] =
                              std::max({maxima[word], value, double{before.globals[word]}}));
            auto& [error, size] = worst[{record, word}];
            const double off = abs(after.own.records[record][i].number(word) - value);
            if (!(off <= error)) error = off;
            size = std::max(size, abs(value));
          });
    }
    for (const auto& [place, figures] : worst)
      EXPECT_LT(figures.first, 1e-4 * figures.second)
          << "record " << place.first << ", word " << place.second;
    for (const auto& [word, value] : maxima) EXPECT_NEAR(after.globals[word], value, 1e-5 * value);
  }
}

using Check = void (*)(const Layout&, const State&, const State&);

template <template <class, int> class... Pass>
KernelTable<Check> checks_of(PassList<Pass...> /*passes*/) {
  return {{Pass<float, 3>::name, {check<Pass<double, 2>, 2>, check<Pass<double, 3>, 3>}}...};
}

/// Runs the steps one at a time, and a loop's body once.
void follow(Engine& engine, const std::vector<Program::Step>& steps,
            std::set<std::string_view>& seen) {
  Executor& executor = engine.executor();
  for (const Program::Step& step : steps) {
    const auto state = [&] {
      const Particles particles = executor.read_particles().get();
      return State{step.kind == Program::Step::Kind::sample ? executor.read_gauges() : particles,
                   particles, executor.read_globals()};
    };
    follow(engine, step.body, seen);
    if (!step.body.empty()) continue;
    const State before = state();
    executor.run(Program({step}));
    if (step.pass.name.empty()) continue;
    SCOPED_TRACE(step.pass.name);
    const Layout& layout = engine.setup().layout;
    checks_of(EnginePasses()).at(step.pass.name)[layout.dimensions - 2](layout, before, state());
    seen.insert(step.pass.name);
  }
}

const char* const flat = R"(
dimensions = 2
spacing = 0.01
duration = 1
materials.water.kinematic_viscosity = 1e-3
domain = { min = [0, 0], max = [0.3, 1], periodic = [true, false] }
fluid = [{ box = { min = [0, 0], max = [0.3, 0.2] }, velocity = [1, -0.3] }]
solid = [{ box = { min = [0, 0], max = [0.3, 1] }, container = true },
         { sphere = { center = [0.02, 0.1], radius = 0.05 }, wall = "free-slip" }]
)";

const char* const deep = R"(
spacing = 0.01
duration = 1
materials.water.kinematic_viscosity = 1e-3
fluid = [{ box = { min = [0, 0, 0], max = [0.12, 0.08, 0.1] }, velocity = [0.5, 0.2, -0.3] }]
solid = [{ box = { min = [0, 0, 0], max = [0.2, 0.08, 0.3] }, container = true },
         { cylinder = { from = [0.13, 0, 0], to = [0.1, 0.06, 0.1], radius = 0.02 } }]
)";

void follow_a_step(const Scene& scene, std::set<std::string_view>& seen) {
  Engine engine(prepare(scene, Reference::GetParam()), 0);
  const Pointer<float> pointer{{{0.01f, -0.1f, 0.02f}}, {{0, 0, 1}}, 0.5f, 3};
  engine.point(pointer);
  engine.executor().write_gauges(engine.executor().read_particles().get());
  engine.take_steps(40);
  follow(engine, engine.setup().solver.advance.steps(), seen);
  follow(engine, engine.setup().solver.sample.steps(), seen);
}

TEST_P(Reference, AgreesWithEveryPass) {
  std::set<std::string_view> seen;
  for (const char* text : {flat, deep}) {
    for (const std::string method : {"wcsph", "classic"}) {
      for (const std::string index : {"grid", "hash"}) {
        SCOPED_TRACE(fmt::format("{} on the {}, {}", method, index, text == flat ? "2D" : "3D"));
        follow_a_step(
            parse_scene(text, "test", {"solver.method=" + method, "solver.neighbors=" + index}),
            seen);
      }
    }
  }
  EXPECT_EQ(seen.size(), checks_of(EnginePasses()).size());
}

}  // namespace
}  // namespace riada
