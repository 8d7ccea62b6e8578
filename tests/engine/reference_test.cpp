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
  std::vector<float> rows;
};

/// What lasts from one pass to the next.
struct Trial {
  const Layout& layout;
  std::set<std::string_view>& seen;
  std::vector<Sum> sums = std::vector<Sum>(layout.stage->sums);
  std::size_t first = 0;  ///< The first particle that the pass runs for.
  int items = 0;
};

Row row_of(const Particles& particles, std::size_t i) {
  Row row{};
  for (std::size_t r = 0; r < particles.records.size(); ++r) row[r] = particles.records[r][i];
  return row;
}

template <class Pass, int D>
auto all_pairs(const Trial& trial, const State& state, const typename Pass::Globals& globals,
               const ScalarStage<double>& stage, std::size_t i) {
  const Layout& layout = trial.layout;
  const Space& space = layout.space;
  const Row own = row_of(state.own, i);
  const auto self = unpack<typename Pass::Self>(own, space, i - trial.first);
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
  return pass.finish(globals, self, stage);
}

template <class Pass, int D>
void check(Trial& trial, const State& before, const State& after) {
  auto globals = from_numbers<double, typename Pass::Globals>(
      [&](std::size_t k) { return before.globals[k]; });
  std::vector<double> rows(before.rows.begin(), before.rows.end());
  const StageData& data = *trial.layout.stage;
  const ScalarStage<double> stage =
      stage_over(data, rows.data(), data.lookups.data(), trial.sums.data());
  if constexpr (ScalarPass<Pass>) {
    update_globals<Pass>(globals, stage);
    const std::vector<double> expected = to_numbers<double>(globals);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      if (k == RIADA_WORD(timeline.time.rest)) continue;  // It is the rounding itself.
      EXPECT_NEAR(after.globals[k], expected[k], 1e-5 * abs(expected[k])) << "word " << k;
    }
  } else if constexpr (ItemPass<Pass>) {
    for (int item = 0; item < trial.items; ++item)
      Pass::each(globals, static_cast<double>(item), stage);
  } else {
    // For each place that is written: the largest error, and the largest value.
    std::map<std::pair<int, int>, std::pair<double, double>> worst;
    std::map<int, double> maxima;
    for (std::size_t i = trial.first; i < after.own.size(); ++i) {
      all_pairs<Pass, D>(trial, i < before.own.size() ? before : after, globals, stage, i)
          .for_each_number([&](FieldInfo::Kind kind, int record, int word, double value) {
            if (kind == FieldInfo::Kind::maximum)
              return void(maxima[word] =
                              std::max({maxima[word], value, double{before.globals[word]}}));
            auto& [error, size] = worst[{record, word}];
            const double off = abs(after.own.records[record][i].number(word) - value);
            if (!(off <= error)) error = off;
            if (value != deletion) size = std::max(size, abs(value));
          });
    }
    for (const auto& [place, figures] : worst)
      EXPECT_LE(figures.first, 1e-4 * figures.second)
          << "record " << place.first << ", word " << place.second;
    for (const auto& [word, value] : maxima) EXPECT_NEAR(after.globals[word], value, 1e-5 * value);
  }
  for (std::size_t k = 0; k < rows.size(); ++k)
    EXPECT_NEAR(after.rows[k], rows[k], 1e-3 * abs(rows[k]) + 1e-5) << "row word " << k;
}

using Check = void (*)(Trial&, const State&, const State&);

template <template <class, int> class... Pass>
KernelTable<Check> checks_of(PassList<Pass...> /*passes*/) {
  return {{Pass<float, 3>::name, {check<Pass<double, 2>, 2>, check<Pass<double, 3>, 3>}}...};
}

/// Runs the steps one at a time, and a loop's body once.
void follow(Engine& engine, const std::vector<Program::Step>& steps, Trial& trial) {
  using Kind = Program::Step::Kind;
  Executor& executor = engine.executor();
  for (const Program::Step& step : steps) {
    const auto state = [&] {
      const Particles particles = executor.read_particles().get();
      return State{step.kind == Kind::sample ? executor.read_gauges() : particles, particles,
                   executor.read_globals(), executor.read_rows()};
    };
    if (step.kind != Kind::when || executor.read_globals()[step.word] != 0)
      follow(engine, step.body, trial);
    if (!step.body.empty()) continue;
    const State before = state();
    executor.run(Program({step}));
    if (step.pass.name.empty()) continue;
    SCOPED_TRACE(step.pass.name);
    trial.first = step.kind == Kind::append ? before.own.size() : 0;
    trial.items = step.word;
    checks_of(EnginePasses())
        .at(step.pass.name)[trial.layout.dimensions - 2](trial, before, state());
    trial.seen.insert(step.pass.name);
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

/// A jet, a body that lands, a shaken mesh, and every zone.
const char* const busy = R"(
spacing = 0.01
duration = 1
materials.water.kinematic_viscosity = 1e-3
gravity_variation = { amplitude = [2, 1, 0], period = 0.1 }
fluid = [{ box = { min = [0, 0, 0], max = [0.16, 0.06, 0.06] } }]
emitter = [{ disc = { center = [0.03, 0.03, 0.09], radius = 0.02 }, direction = [0, 0, -1], speed = 1 }]
outlet = [{ rectangle = { center = [0.16, 0.03, 0.05], size = [0.06, 0.1] }, direction = [1, 0, 0], level = 0.04 }]
absorber = [{ box = { min = [0, 0, 0], max = [0.04, 0.06, 0.1] } }]
[[solid]]
box = { min = [0, 0, 0], max = [0.16, 0.06, 0.12] }
container = true
slide = { velocity = [0.3, 0, 0], face = "-z" }
[[solid]]
box = { min = [0.05, 0.01, 0], max = [0.08, 0.04, 0.02] }
density = 3000
angular_velocity = [30, 60, 90]
[[solid]]
mesh = { vertices = [[0.09, 0.01, 0.03], [0.13, 0.02, 0.03], [0.1, 0.05, 0.04], [0.1, 0.02, 0.07]], triangles = [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] }
motion = { time = [0, 0.1, 0.3], x = [0, 0.01, 0], rz = [0, 20, 10] }
)";

void follow_steps(const Scene& scene, int steps, std::set<std::string_view>& seen) {
  Engine engine(prepare(scene, Reference::GetParam()), 0);
  const Pointer<float> pointer{{{0.01f, -0.1f, 0.02f}}, {{0, 0, 1}}, 0.5f, 3};
  engine.point(pointer);
  engine.executor().write_gauges(engine.executor().read_particles().get());
  engine.take_steps(40);
  // In a long leg, rounding alone could change the number of steps that divides it.
  engine.executor().write_globals(std::array{0.03f}, RIADA_WORD(clock.remaining));
  Trial trial{engine.setup().layout, seen};
  for (int step = 0; step < steps && (step == 0 || !seen.contains("emit")); ++step)
    follow(engine, engine.setup().solver.advance.steps(), trial);
  follow(engine, engine.setup().solver.sample.steps(), trial);
}

TEST_P(Reference, AgreesWithEveryPass) {
  std::set<std::string_view> seen;
  for (const char* text : {flat, deep}) {
    for (const std::string method : {"wcsph", "classic"}) {
      for (const std::string index : {"grid", "hash"}) {
        SCOPED_TRACE(fmt::format("{} on the {}, {}", method, index, text == flat ? "2D" : "3D"));
        follow_steps(
            parse_scene(text, "test", {"solver.method=" + method, "solver.neighbors=" + index}), 1,
            seen);
      }
    }
  }
  follow_steps(parse_scene(busy, "test"), 30, seen);
  follow_steps(parse_scene(deep, "test", {"solver.method=classic", "solid.1.velocity=[-0.1,0,0]"}),
               1, seen);
  std::vector<std::string> pegs{"solid.1.angular_velocity=200"};
  for (int k = 0; k < 18; ++k) {
    pegs.push_back(fmt::format("solid.{}.box={{min=[{},{}],max=[{},{}]}}", k + 2,
                               0.1 + k % 6 * 0.03, 0.03 + (k - k % 6) * 0.01, 0.11 + k % 6 * 0.03,
                               0.05 + (k - k % 6) * 0.01));
  }
  follow_steps(parse_scene(flat, "test", pegs), 1, seen);
  follow_steps(load_scene("cavity_2d", {"spacing=0.05"}), 1, seen);
  for (const char* text : {flat, deep}) {
    SCOPED_TRACE("dfsph, with a thick and taut oil");
    follow_steps(
        parse_scene(
            text, "test",
            {"solver.method=dfsph", "solid.0.contact_angle=60",
             "materials.oil={density=700,kinematic_viscosity=0.05,surface_tension=2}",
             text == flat ? "fluid.1={box={min=[0.1,0.2],max=[0.2,0.25]},material='oil'}"
                          : "fluid.1={box={min=[0,0,0.1],max=[0.05,0.05,0.14]},material='oil'}"}),
        1, seen);
  }
  EXPECT_EQ(seen.size(), checks_of(EnginePasses()).size());
}

}  // namespace
}  // namespace riada
