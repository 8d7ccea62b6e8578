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
Solver assemble(Program move) {
  Solver solver;
  solver.start.run<Derive>().sort().template run<Settle>().template run<EndStep>();
  move.move_and_sort().run<Settle>().template run<EndStep>();
  solver.advance.run<Derive>().template run<PlanStep>().repeat_until(RIADA_WORD(clock.done), move);
  solver.report.run<Report>();
  solver.sample.run<Report>().template sample<ReadGauge>();
  solver.rest_step = rest_step<Derive>;
  return solver;
}

Solver make_classic() {
  using namespace classic;
  Solver solver = assemble<Derive, SumDensity, Report>(Program().run<SumForces>().run<Integrate>());
  solver.support = 2;
  solver.mach = 0.2;
  return solver;
}

Solver make_wcsph() {
  using namespace wcsph;
  Solver solver = assemble<Derive, Continuity, Report>(Program().run<Momentum>());
  solver.support = 2.4;
  solver.mach = 0.11;
  solver.compression = Compression<float, 3>::info;
  return solver;
}

}  // namespace

FieldTable Solver::fields() const {
  FieldTable table;
  for (const Program* program : {&start, &advance, &sample}) table.add(program->steps());
  return table;
}

Solver make_solver(Method method) {
  return method == Method::classic ? make_classic() : make_wcsph();
}

}  // namespace riada
