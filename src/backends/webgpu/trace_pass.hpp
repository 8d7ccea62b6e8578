#pragma once

#include <fmt/format.h>

#include "backends/webgpu/traced.hpp"

namespace riada::wgsl {

/// A pass as WGSL statements, for the kernel of pass_kernel.cpp. A scalar pass has only a `finish`.
struct TracedPass {
  std::size_t sums = 0;
  std::string begin;
  std::string pair;
  std::string finish;
};

/// The table of solids, as a loop.
template <int D>
struct TracedBarriers {
  template <class State, class Body>
  State fold(State state, const Body& body) const {
    constexpr std::size_t size = sizeof(Barrier<Traced, D>) / sizeof(Traced);
    const auto barrier = from_numbers<Traced, Barrier<Traced, D>>(
        [](std::size_t k) { return Traced(fmt::format("barrier_number(row + {}u)", k)); });
    trace_block(fmt::format("for (var row = 0u; row < world.barrier_numbers; row += {}u)", size),
                {}, state, [&] { body(state, barrier); });
    return state;
  }
};

template <class Fields>
Fields traced_fields(std::string_view whose) {
  Fields fields;
  fields.for_each_number([&](FieldInfo::Kind kind, int record, int word, Traced& number) {
    number = Traced(kind == FieldInfo::Kind::position ? fmt::format("position[{}]", word)
                    : kind == FieldInfo::Kind::serial
                        ? "serial"
                        : fmt::format("bitcast<f32>({}{}[{}])", whose, record, word));
  });
  return fields;
}

template <class Result>
std::string print_stores(Result result) {
  Printer printer;
  std::string stores;
  result.for_each_number([&](FieldInfo::Kind kind, int record, int word, const Traced& number) {
    const std::string value = printer.name(Traced("bitcast<u32>({})", {number}));
    stores += kind == FieldInfo::Kind::maximum
                  ? fmt::format("raise({}u, {});\n", word, value)
                  : fmt::format("own{}[{}] = {};\n", record, word, value);
  });
  return printer.text() + stores;
}

inline std::string global_name(std::size_t k) {
  return fmt::format("state.globals[{}][{}]", k / 4, k % 4);
}
inline std::string sum_name(std::size_t k) { return fmt::format("sum{}", k); }

/// The struct whose numbers are the variables that `name` gives.
template <class Struct>
Struct variables(std::string (*name)(std::size_t)) {
  return from_numbers<Traced, Struct>([&](std::size_t k) { return Traced(name(k)); });
}

template <class Struct>
std::string print_assignments(std::string (*name)(std::size_t), const Struct& value) {
  const std::vector<Traced> numbers = to_numbers<Traced>(value);
  std::vector<std::string> targets(numbers.size());
  for (std::size_t k = 0; k < targets.size(); ++k) targets[k] = name(k);
  Printer printer;
  printer.assign(targets, numbers);
  return printer.text();
}

template <template <class, int> class PassOf, int D>
TracedPass trace_pass() {
  using Pass = PassOf<Traced, D>;
  auto globals = variables<typename Pass::Globals>(global_name);
  TracedPass traced;
  if constexpr (ScalarPass<Pass>) {
    Pass::update(globals);
    traced.finish = print_assignments(global_name, globals);
  } else {
    const auto self = traced_fields<typename Pass::Self>("own");
    Pass pass{};
    if constexpr (PairPass<Pass>) {
      traced.sums = sizeof(Pass) / sizeof(Traced);
      traced.begin = print_assignments(sum_name, pass);
      Pass next = pass = variables<Pass>(sum_name);
      next.pair(
          globals, self, traced_fields<typename Pass::Other>("other"),
          Vec<Traced, D>::of([](int axis) { return Traced(fmt::format("separation[{}]", axis)); }));
      traced.pair = print_assignments(sum_name, next);
    }
    traced.finish = print_stores(pass.finish(globals, self, TracedBarriers<D>()));
  }
  return traced;
}

}  // namespace riada::wgsl
