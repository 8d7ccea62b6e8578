#include "solvers/solver.hpp"

#include "solvers/passes.hpp"

namespace riada {
namespace {

template <template <class, int> class Derive>
double rest_step(const Settings<float>& settings, int dimensions) {
  typename Derive<float, 3>::Globals globals{};
  globals.settings = settings;
  (dimensions == 2 ? Derive<float, 2>::update : Derive<float, 3>::update)(globals);
  return 1.0 / globals.clock.rest_pace;
}

/// Every solver moves its particles with `move`, sorts them, and then runs `settle`.
template <template <class, int> class Derive>
Solver assemble(const Program& move, const Program& settle, const Program& report,
                const Features& features) {
  Program step;
  if (features.timed) step.run<BeginStep>();
  if (features.varies_gravity) step.run<Derive>();
  step.for_each<PlanSolids>(features.solids);
  if (features.solids > 0) step.for_each<BoundFlocks>(features.flocks);
  step.then(move).for_each<MoveSolids>(features.solids);
  // A staged step is long, and a load can press a light body far in it.
  for (int round = 0; features.contact_points > 0 && round < (features.staged ? 4 : 1); ++round) {
    step.for_each<CountContacts>(features.contact_points)
        .for_each<SumContacts>(features.contact_points)
        .for_each<ApplyContacts>(features.solids);
  }
  constexpr int due = RIADA_WORD(timeline.due);
  if (features.emits) step.when(due, Program().append<Emit>(due));
  step.move_and_sort(features.deletes).then(settle).run<EndStep>();

  Solver solver;
  solver.start.for_each<BoundFlocks>(features.flocks);
  solver.start.run<Derive>().sort().then(settle).template run<EndStep>();
  solver.weigh.then(move).for_each<MoveSolids>(features.solids);
  solver.advance.run<Derive>().template run<PlanStep>().repeat_until(RIADA_WORD(clock.done), step);
  solver.report = report;
  solver.sample.then(report).sample<ReadGauge>();
  if (features.several) solver.carried = {{MaterialNumber<float, 3>::info, 1, false}};
  if (features.staged) solver.carried.push_back({viscosity::Stress<float, 3>::info, 3, false});
  solver.rest_step = rest_step<Derive>;
  return solver;
}

Solver make_classic(const Features& features) {
  using namespace classic;
  Program move = Program().run<SumForces>();
  features.on_plain_stage() ? move.run<PlainIntegrate>() : move.run<Integrate>();
  Solver solver = assemble<Derive>(move, Program().run<SumDensity>(),
                                   Program().run<classic::Report>(), features);
  solver.support = 2;
  solver.mach = 0.2;
  return solver;
}

constexpr int solved = RIADA_WORD(iteration.done);

/// Applies all the forces. Unless the step is staged, it also moves the particles.
Program forces(const Features& features) {
  using namespace viscosity;
  Program program;
  if (features.taut) {
    program.run<tension::Outline>().run<tension::Measure>().run<tension::Pull>();
    program.run<tension::Balance>();
  }
  program.run<Momentum>();
  if (!features.staged) return program;
  const Program rounds = Program().run<EvenRound>().run<OddRound>().run<Continue>();
  return program.when(RIADA_WORD(thick),
                      Program().run<Begin>().run<Plan>().repeat_until(solved, rounds).run<End>());
}

Solver make_wcsph(const Features& features) {
  using namespace wcsph;
  Program move;
  Program settle;
  Program report;
  if (features.on_plain_stage()) {
    move.run<PlainMomentum>();
    settle.run<PlainContinuity>();
    report.run<PlainReport>();
  } else {
    move = forces(features);
    if (features.staged) move.run<Move>();
    settle.run<Continuity>();
    if (features.staged || features.taut) settle.run<Surround>();
    report.run<Report>();
  }
  Solver solver = assemble<Derive>(move, settle, report, features);
  solver.support = 2.4;
  solver.mach = mach_number;
  solver.pressure = Compression<float, 3>::info;
  solver.at_head = [](const Settings<float>& settings, double head) {
    return tait::hydrostatic_compression(head * settings.blend.least_ease / settings.stiffness);
  };
  solver.carried.push_back({Compression<float, 3>::info});
  return solver;
}

Solver make_dfsph(const Features& features) {
  using namespace dfsph;
  const Program round = Program().run<Squeeze>().run<Push>().run<Judge>();
  Program move = forces(features);
  move.run<BeginDivergence>().run<PlanDivergence>().repeat_until(solved, round);
  move.run<BeginDensity>().run<PlanDensity>().repeat_until(solved, round);
  move.run<EndDensity>().run<Move>();
  Solver solver = assemble<Derive>(move, Program().run<Surround>().run<dfsph::Survey>(),
                                   Program().run<Report>(), features);
  solver.support = 2.4;
  solver.mach = mach_number;
  solver.pressure = LastLoad<float, 3>::info;
  solver.at_head = [](const Settings<float>&, double head) { return head; };
  solver.carried.push_back({LastLoad<float, 3>::info});
  return solver;
}

}  // namespace

FieldTable Solver::fields() const {
  FieldTable table;
  for (const Program* program : {&start, &advance, &sample}) table.add(program->steps());
  for (const Carried& each : carried) table.add(each.field);
  return table;
}

Solver make_solver(Method method, const Features& features) {
  if (method == Method::classic) return make_classic(features);
  return method == Method::dfsph ? make_dfsph(features) : make_wcsph(features);
}

}  // namespace riada
