#include "backends/webgpu/pass_kernel.hpp"

namespace riada::wgsl {
namespace {

constexpr unsigned place_records = 1U << low_record | 1U << high_record;

unsigned records_of(std::span<const FieldInfo> fields) {
  unsigned records = 0;
  for (const FieldInfo& field : fields) records |= field.stored() ? 1U << field.record : 0;
  return records;
}

unsigned buffers_of(unsigned records) {
  unsigned buffers = 0;
  for (int r = 0; r < most_records; ++r) buffers |= (records >> r & 1) << buffer_of(r);
  return buffers;
}

std::string visit_function(const PassInfo& pass, const TracedPass& traced) {
  std::string code;
  for (std::size_t k = 0; k < traced.sums; ++k)
    code += fmt::format("var<private> sum{}: f32;\n", k);
  return code +
         fmt::format(
             "\nfn visit(j: u32) {{\n{}let separation = separation_of(own0, other0);\n{}}}\n",
             for_records(records_of(pass.neighbor_reads) | 1U << low_record,
                         "let other{0} = {2};\n", "j"),
             traced.pair);
}

}  // namespace

std::string for_records(unsigned records, std::string_view form, std::string_view index) {
  std::string code;
  for (int r = 0, turn = 0; r < most_records; ++r) {
    if ((records >> r & 1) == 0) continue;
    const std::string entry =
        fmt::format("record{}[{}u * (world.capacity + 1u + world.gauges) + {}]", buffer_of(r),
                    stretch_of(r), index);
    code += fmt::format(fmt::runtime(form), r, turn++, entry);
  }
  return code;
}

std::string bind_records(unsigned records, unsigned written) {
  return for_records(buffers_of(records) & ~buffers_of(written),
                     "@bind var<storage, read> record{0}: array<vec4u>;\n") +
         for_records(buffers_of(written),
                     "@bind var<storage, read_write> record{0}: array<vec4u>;\n");
}

std::string pass_kernel(const Program::Step& step, const TracedPass& traced) {
  using Kind = Program::Step::Kind;
  const bool gauges = step.kind == Kind::sample;
  const unsigned written = records_of(step.pass.writes);
  const unsigned own = place_records | records_of(step.pass.reads) | written;
  const std::string search =
      fmt::format("for_each_neighbor(Place(own0, own1), {});\n",
                  gauges ? "true" : "atomicLoad(&raised[strays_word]) != 0u");
  return fmt::format(
      R"({bindings}{variables}{visit}
fn raise(word: u32, bits: u32) {{
  if bits > atomicLoad(&raised[word]) {{
    atomicMax(&raised[word], bits);
  }}
}}

@compute @workgroup_size(threads)
fn main(thread: Thread) {{
let serial = f32(item_of(thread));
let i = item_of(thread) + {first};
if i >= {end} || state.skipping != 0u {{
  return;
}}
{loads}{begin}{search}let position = position_of(Place(own0, own1));
{finish}{stores}}}
)",
      fmt::arg("bindings", bind_records(own | records_of(step.pass.neighbor_reads), written)),
      fmt::arg("variables", for_records(own, "var<private> own{0}: vec4u;\n")),
      fmt::arg("visit", step.pass.pairs ? visit_function(step.pass, traced) : ""),
      fmt::arg("first", gauges                      ? "world.capacity"
                        : step.kind == Kind::append ? "state.first_new"
                                                    : "0u"),
      fmt::arg("end", gauges ? "world.capacity + world.gauges" : "state.count"),
      fmt::arg("loads", for_records(own, "own{0} = {2};\n")), fmt::arg("begin", traced.begin),
      fmt::arg("search", step.pass.pairs ? search : ""), fmt::arg("finish", traced.finish),
      fmt::arg("stores", for_records(written, "{2} = own{0};\n")));
}

std::string item_kernel(const Program::Step& step, const TracedPass& traced) {
  return fmt::format(R"(@compute @workgroup_size(threads)
fn main(thread: Thread) {{
let item = f32(item_of(thread));
if item_of(thread) < {}u && state.skipping == 0u {{
{}}}
}}
)",
                     step.word, traced.finish);
}

std::string newcomer_kernel(int records) {
  const unsigned all = (1U << records) - 1;
  return fmt::format(R"({}
@compute @workgroup_size(threads)
fn main(thread: Thread) {{
let i = state.first_new + item_of(thread);
if is_particle(i) {{
{}record1[i].w = state.first_new_id + item_of(thread);
}}
}}
)",
                     bind_records(all, all), for_records(all, "{2} = vec4u();\n"));
}

}  // namespace riada::wgsl
