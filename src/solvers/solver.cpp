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

/// Every solver moves its particles with `move`, sorts them, and then runs the pass `Settle`.
template <template <class, int> class Derive, template <class, int> class Settle,
          template <class, int> class Report>
Solver assemble(const Program& move, const Features& features) {
  Program step;
  if (features.timed) step.run<BeginStep>();
  if (features.varies_gravity) step.run<Derive>();
  step.for_each<PlanSolids>(features.solids).then(move).for_each<MoveSolids>(features.solids);
  if (features.contact_points > 0) {
    step.for_each<CountContacts>(features.contact_points)
        .for_each<SumContacts>(features.contact_points)
        .for_each<ApplyContacts>(features.solids);
  }
  constexpr int due = RIADA_WORD(timeline.due);
  if (features.emits) step.when(due, Program().append<Emit>(due));
  step.move_and_sort(features.deletes).run<Settle>().template run<EndStep>();

  Solver solver;
  solver.start.run<Derive>().sort().template run<Settle>().template run<EndStep>();
  solver.weigh.then(move).for_each<MoveSolids>(features.solids);
  solver.advance.run<Derive>().template run<PlanStep>().repeat_until(RIADA_WORD(clock.done), step);
  solver.report.run<Report>();
  solver.sample.run<Report>().template sample<ReadGauge>();
  solver.rest_step = rest_step<Derive>;
  return solver;
}

Solver make_classic(const Features& features) {
  using namespace classic;
  Program move = Program().run<SumForces>();
  features.on_plain_stage() ? move.run<PlainIntegrate>() : move.run<Integrate>();
  Solver solver = assemble<Derive, SumDensity, Report>(move, features);
  solver.support = 2;
  solver.mach = 0.2;
  return solver;
}

Solver make_wcsph(const Features& features) {
  using namespace wcsph;
  Solver solver =
      features.on_plain_stage()
          ? assemble<Derive, PlainContinuity, Report>(Program().run<PlainMomentum>(), features)
          : assemble<Derive, Continuity, Report>(Program().run<Momentum>(), features);
  solver.support = 2.4;
  solver.mach = 0.11;
  solver.compression = Compression<float, 3>::info;
  solver.carried = {Compression<float, 3>::info};
  return solver;
}

}  // namespace

FieldTable Solver::fields() const {
  FieldTable table;
  for (const Program* program : {&start, &advance, &sample}) table.add(program->steps());
  return table;
}

Solver make_solver(Method method, const Features& features) {
  return method == Method::classic ? make_classic(features) : make_wcsph(features);
}

}  // namespace riada
