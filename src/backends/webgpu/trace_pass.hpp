#pragma once

#include <fmt/format.h>

#include "backends/webgpu/traced.hpp"

namespace riada::wgsl {

/// A pass as WGSL statements. They use these names, which the kernel around them declares:
/// `globals` and `barriers` (arrays of vec4f), `barrier_numbers`, `ownN` and `otherN` (record N as
/// a vec4u), `position`, `serial` and `separation`. They write `ownN` and call `raise(word,
/// value)`. A scalar pass has only a `finish`, which writes `next` (an array of f32).
struct TracedPass {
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
        [](std::size_t k) { return Traced(fmt::format("barrier(row + {}u)", k)); });
    trace_block(fmt::format("for (var row = 0u; row < barrier_numbers; row += {}u)", size), {},
                state, [&] { body(state, barrier); });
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

/// Assigns the numbers of a struct to the targets that `form` gives for 0, 1, ...
template <class Struct>
std::string print_assignments(std::string_view form, const Struct& value) {
  const std::vector<Traced> numbers = to_numbers<Traced>(value);
  std::vector<std::string> targets(numbers.size());
  for (std::size_t k = 0; k < targets.size(); ++k) targets[k] = fmt::format(fmt::runtime(form), k);
  Printer printer;
  printer.assign(targets, numbers);
  return printer.text();
}

template <template <class, int> class PassOf, int D>
TracedPass trace_pass() {
  using Pass = PassOf<Traced, D>;
  auto globals = from_numbers<Traced, typename Pass::Globals>(
      [](std::size_t k) { return Traced(fmt::format("globals[{}][{}]", k / 4, k % 4)); });
  TracedPass traced;
  if constexpr (ScalarPass<Pass>) {
    Pass::update(globals);
    traced.finish = print_assignments("next[{}]", globals);
  } else {
    const auto self = traced_fields<typename Pass::Self>("own");
    Pass pass{};
    if constexpr (PairPass<Pass>) {
      traced.begin = print_assignments("var sum{}", pass);
      pass =
          from_numbers<Traced, Pass>([](std::size_t k) { return Traced(fmt::format("sum{}", k)); });
      Pass next = pass;
      next.pair(
          globals, self, traced_fields<typename Pass::Other>("other"),
          Vec<Traced, D>::of([](int axis) { return Traced(fmt::format("separation[{}]", axis)); }));
      traced.pair = print_assignments("sum{}", next);
    }
    traced.finish = print_stores(pass.finish(globals, self, TracedBarriers<D>()));
  }
  return traced;
}

}  // namespace riada::wgsl
