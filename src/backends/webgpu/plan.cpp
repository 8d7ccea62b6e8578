#include "backends/webgpu/plan.hpp"

#include <stdexcept>

#include "neighbors/sort.hpp"
#include "riada/error.hpp"

namespace riada::wgsl {
namespace {

constexpr std::size_t threads = 128;
constexpr std::size_t bins_per_tile = 16 * threads;
constexpr std::size_t row_bytes = 65536;  // The largest uniform buffer that every device takes.
constexpr std::size_t word = sizeof(std::uint32_t);

std::string read_files(const std::vector<std::string>& names) {
  static const std::map<std::string_view, std::string_view> files{
#include "wgsl.inc"
  };
  std::string code;
  for (const std::string& name : names) code.append(files.at(name)).append("\n");
  return code;
}

/// Gives each `@bind var<...> name` its number, and lists it.
void number_bindings(Kernel& kernel) {
  constexpr std::string_view mark = "@bind ";
  for (std::size_t at = 0; (at = kernel.code.find(mark, at)) != std::string::npos;) {
    const std::string_view line =
        std::string_view(kernel.code).substr(at, kernel.code.find(':', at) - at);
    const char* const type = line.find("<uniform>") != line.npos     ? "uniform"
                             : line.find("read_write>") != line.npos ? "storage"
                                                                     : "read-only-storage";
    kernel.bindings.push_back({std::string(line.substr(line.rfind(' ') + 1)), type});
    kernel.code.replace(at, mark.size(),
                        fmt::format("@group(0) @binding({}) ", kernel.bindings.size() - 1));
  }
}

}  // namespace

std::map<std::string, std::size_t> buffer_sizes(const Layout& layout, const Sizes& sizes) {
  const std::size_t tiles = sizes.bins / bins_per_tile + 1;
  const std::size_t slots = sizes.capacity + 1;  // No buffer may be empty.
  std::map<std::string, std::size_t> bytes{
      {"state", sizeof(State)},
      {"world", world_words(layout, sizes).size() * word},
      {"raised", (most_globals + 1 + 2 * layout.stage->sums) * word},
      {"rows", row_bytes},
      {"lookups", layout.stage->bytes()},
      {"counts", tiles * bins_per_tile * word},
      {"starts", tiles * bins_per_tile * word},
      {"totals", tiles * word},
      {"entries", slots * sizeof(CountingSort::Entry)},
      {"members", slots * word},
      {"codes", (slots + code_padding) / 4 * 4 * word},
      {"aside", slots * std::popcount(layout.fields.kept()) * sizeof(Record)}};
  for (int r = 0; r < layout.fields.records(); ++r) {
    const auto [buffer, first] = record_place(r, sizes);
    bytes[buffer] = first + (slots + sizes.gauges) * sizeof(Record);
  }
  return bytes;
}

std::vector<std::uint32_t> world_words(const Layout& layout, const Sizes& sizes) {
  std::vector<std::uint32_t> words;
  const auto add = [&](const auto& component, std::size_t last) {
    for (int axis = 0; axis < 3; ++axis)
      words.push_back(static_cast<std::uint32_t>(component(axis)));
    words.push_back(static_cast<std::uint32_t>(last));
  };
  const Space& space = layout.space;
  const Grid& grid = layout.grid;
  add([&](int a) { return std::bit_cast<std::uint32_t>(space.unit[a]); },
      std::bit_cast<std::uint32_t>(space.radius));
  add([&](int a) { return space.ticks_per_lap[a]; }, grid.slots);
  add([&](int a) { return space.periodic[a]; }, grid.bins());
  add([&](int a) { return grid.axes[a].first; }, sizes.capacity);
  add([&](int a) { return grid.axes[a].cells; }, sizes.gauges);
  add([&](int a) { return grid.axes[a].wraps; }, 0);
  add([&](int a) { return grid.axes[a].block_shift; }, 0);
  return words;
}

Plan::Plan(Layout layout, const Sizes& sizes, KernelTable<Tracer> tracers)
    : layout_(std::move(layout)), sizes_(sizes), tracers_(std::move(tracers)) {
  if (layout_.stage->rows.size() * word <= row_bytes) return;
  throw InputError(
      fmt::format("the solids, zones and emitters take {} bytes, more than WebGPU's limit of {}; "
                  "use the cuda or cpu back end",
                  layout_.stage->rows.size() * word, row_bytes));
}

std::vector<Op> Plan::add(const std::vector<Program::Step>& steps) {
  std::vector<Op> ops;
  loops_ = 0;
  for (const Program::Step& step : steps) add_step(step, ops);
  scalars_ += std::exchange(maxima_, {});
  flush_scalars(ops);
  return ops;
}

void Plan::add_step(const Program::Step& step, std::vector<Op>& ops) {
  using Kind = Program::Step::Kind;
  const auto scalar = [&](const std::string& statements) {
    scalars_ += std::exchange(maxima_, {}) + statements;
  };
  if (step.kind == Kind::sort || step.kind == Kind::move_and_sort) {
    add_sort(step.kind == Kind::move_and_sort, ops);
    return scalar(step.word != 0 ? "keep(starts[world.bins]);\n" : "");
  }
  if (step.kind == Kind::when) {
    scalar(fmt::format("enter(word({}u) != 0.0);\n", step.word));
    for (const Program::Step& inner : step.body) add_step(inner, ops);
    return scalar("leave();\n");
  }
  if (step.kind == Kind::repeat_until) {
    scalar(fmt::format("enter(word({}u) == 0.0);\n", step.word));
    flush_scalars(ops);
    std::vector<Op> body;
    for (const Program::Step& inner : step.body) add_step(inner, body);
    if (loops_ == most_loops) throw std::logic_error("a Program has too many loops for WebGPU");
    const std::uint32_t loop = loops_++;
    scalar(fmt::format("end_round({}u, word({}u) != 0.0);\n", loop, step.word));
    flush_scalars(body);
    ops.push_back({.loop = loop, .body = std::move(body)});
    return scalar(fmt::format("end_batch({}u);\n", loop));
  }

  const TracedPass traced = tracers_.at(step.pass.name)[layout_.dimensions - 2]();
  if (step.pass.scalar)
    return scalar(fmt::format("if state.skipping == 0u {{\n{}}}\n", traced.finish));
  if (step.kind == Kind::append) scalar(fmt::format("append(u32(word({}u)));\n", step.word));
  flush_scalars(ops);
  if (step.kind == Kind::items) {
    return ops.push_back(
        add_kernel(std::string(step.pass.name),
                   read_files({"stage", "writable_rows"}) + item_kernel(step, traced),
                   step.word / threads + 1));
  }
  if (step.kind == Kind::append)
    ops.push_back(add_files("append", {}, newcomer_kernel(layout_.fields.records())));
  const std::string helpers = read_files({"space", "stage", "rows"}) +
                              (step.pass.pairs ? read_files({"bins", "runs", "neighbors"}) : "");
  const std::size_t items = step.kind == Kind::sample ? sizes_.gauges : sizes_.capacity;
  ops.push_back(add_kernel(std::string(step.pass.name), helpers + pass_kernel(step, traced),
                           items / threads + 1));
  for (const FieldInfo& field : step.pass.writes) {
    if (field.kind == FieldInfo::Kind::maximum)
      maxima_ += fmt::format("collect_maximum({}u);\n", field.word);
  }
}

void Plan::add_sort(bool moves, std::vector<Op>& ops) {
  flush_scalars(ops);
  const unsigned kept = layout_.fields.kept();
  const unsigned fields = kept & ~(1U << low_record | 1U << high_record);
  ops.push_back(add_files(
      "sort", {"space", "bins", "sort", "sort_count"},
      fmt::format("const moves = {};\n{}fn set_aside(i: u32) {{\n{}}}\n", moves,
                  bind_records(fields & 1U << velocity_record, 0),
                  for_records(fields, "aside[(2u + {1}u) * world.capacity + i] = {2};\n"))));
  for (const char* round : {"scan_tiles", "scan_starts"}) {
    ops.push_back(add_kernel("sort", read_files({"scan", round}), sizes_.bins / bins_per_tile + 1));
  }
  ops.push_back(add_files("sort", {"sort", "sort_gather"}));
  ops.push_back(add_files(
      "sort", {"sort", "sort_place"},
      fmt::format("{}fn put_back(i: u32, sorted: u32) {{\n{}}}\n", bind_records(kept, kept),
                  for_records(kept, "{2} = aside[{1}u * world.capacity + i];\n", "sorted"))));
}

void Plan::flush_scalars(std::vector<Op>& ops) {
  if (scalars_.empty()) return;
  const std::string main =
      fmt::format("@compute @workgroup_size(1)\nfn main() {{\n{}}}\n", std::exchange(scalars_, {}));
  ops.push_back(
      add_kernel("control", read_files({"stage", "writable_rows", "scalar"}) + main, 1, true));
}

Op Plan::add_files(std::string name, const std::vector<std::string>& files,
                   const std::string& more) {
  return add_kernel(std::move(name), read_files(files) + more, sizes_.capacity / threads + 1);
}

Op Plan::add_kernel(std::string name, const std::string& code, std::size_t groups,
                    bool writes_state) {
  constexpr std::size_t most_groups = 65535;
  const std::size_t rows = (groups + most_groups - 1) / most_groups;
  Kernel kernel{
      std::move(name),
      fmt::format("const threads = {}u;\n@bind var<{}> state: State;\n{}{}", threads,
                  writes_state ? "storage, read_write" : "uniform", read_files({"state"}), code),
      {},
      {static_cast<std::uint32_t>((groups + rows - 1) / rows), static_cast<std::uint32_t>(rows)}};
  number_bindings(kernel);
  const auto same = std::find_if(kernels_.begin(), kernels_.end(),
                                 [&](const Kernel& known) { return known.code == kernel.code; });
  const auto place = static_cast<std::size_t>(same - kernels_.begin());
  if (same == kernels_.end()) kernels_.push_back(std::move(kernel));
  return {.kernel = place, .body = {}};
}

}  // namespace riada::wgsl
