#pragma once

#include <fmt/format.h>

#include "backends/webgpu/traced.hpp"

namespace riada::wgsl {

/// A pass as WGSL statements, for the kernel of pass_kernel.cpp. A scalar or item pass has only a
/// `finish`.
struct TracedPass {
  std::size_t sums = 0;
  std::string begin;
  std::string pair;
  std::string finish;
};

/// The stage, as calls of the functions in the folder wgsl.
struct TracedStage {
  bool writable;  ///< Then the order of reads matters too.

  template <class Row>
  [[nodiscard]] Row read(const Traced& word) const {
    const Traced first("u32({})", {word});
    Row row = from_numbers<Traced, Row>(
        [&](std::size_t k) { return Traced(fmt::format("row_word({{}} + {}u)", k), {first}); });
    if (writable) effect("0f", to_numbers<Traced>(row));
    return row;
  }
  template <class Row>
  void write(const Traced& word, const Row& row) const {
    const std::vector<Traced> numbers = to_numbers<Traced>(row);
    for (std::size_t k = 0; k < numbers.size(); ++k)
      effect(fmt::format("set_row_word(u32({{1}}) + {}u, {{2}})", k), {word, numbers[k]});
  }

  [[nodiscard]] static Traced look(const Traced& record, const Traced& word) {
    return Traced("look({}, {})", {record, word});
  }
  [[nodiscard]] static Vec<Traced, 4> look_record(const Traced& record) {
    const Traced all("look_record({})", {record});
    return Vec<Traced, 4>::of([&](int k) { return Traced(fmt::format("{{}}[{}]", k), {all}); });
  }

  static void add(const Traced& slot, const Traced& value) {
    effect("add_to_sum({1}, {2})", {slot, value});
  }
  static Traced total(const Traced& slot) { return effect("total_of({1})", {slot}); }
  static void clear(const Traced& slot) { effect("clear_sum({1})", {slot}); }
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
  printer.name(effects());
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
  printer.name(effects());
  printer.assign(targets, numbers);
  return printer.text();
}

template <template <class, int> class PassOf, int D>
TracedPass trace_pass() {
  using Pass = PassOf<Traced, D>;
  auto globals = variables<typename Pass::Globals>(global_name);
  TracedPass traced;
  effects() = 0.0f;
  if constexpr (ScalarPass<Pass>) {
    update_globals<Pass>(globals, TracedStage{true});
    traced.finish = print_assignments(global_name, globals);
  } else if constexpr (ItemPass<Pass>) {
    Pass::each(globals, Traced("item"), TracedStage{true});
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
    traced.finish = print_stores(pass.finish(globals, self, TracedStage{false}));
  }
  return traced;
}

}  // namespace riada::wgsl
