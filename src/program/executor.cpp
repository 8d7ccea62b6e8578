#include "program/executor.hpp"

#include "program/stopwatch.hpp"

namespace riada {

void Executor::interpret(const std::vector<Program::Step>& steps, Times* times) {
  using Kind = Program::Step::Kind;
  for (const Program::Step& step : steps) {
    if (step.kind == Kind::when) {
      if (read_globals()[step.word] != 0) interpret(step.body, times);
    } else if (step.kind == Kind::repeat_until) {
      while (read_globals()[step.word] == 0) interpret(step.body, times);
    } else {
      const Stopwatch watch;
      perform(step);
      if (times == nullptr) continue;
      std::string name(step.pass.name.empty() ? "sort" : step.pass.name);
      if (step.finds_neighbors) name += " with lists";
      (*times)[name] += watch.seconds();
    }
  }
}

}  // namespace riada
