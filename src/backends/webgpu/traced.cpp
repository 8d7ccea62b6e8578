#include "backends/webgpu/traced.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace riada::wgsl {

Traced::Traced(float value)
    : Traced(fmt::format(fmt::runtime(value < 0 ? "({}f)" : "{}f"), value)) {}

Traced::Traced(std::string form, std::vector<Traced> operands)
    : node_(std::make_shared<Node>(Node{std::move(form), std::move(operands), nullptr, 0})) {}

Traced& effects() {
  thread_local Traced last;
  return last;
}

Traced effect(std::string form, std::vector<Traced> operands) {
  operands.insert(operands.begin(), effects());
  return effects() = Traced(std::move(form), std::move(operands));
}

std::vector<Traced> trace_block(bool loops, const Traced& control, std::vector<Traced> numbers,
                                const std::function<void(std::vector<Traced>&)>& work) {
  thread_local std::size_t clock = 0;
  const auto block = std::make_shared<Block>(Block{loops, control, numbers, {}, {}, ++clock});
  const Traced earlier = std::exchange(effects(), Traced(std::string()));
  const Traced at_the_start = effects();
  for (Traced& number : numbers) number = Traced(std::string());
  block->within = numbers;
  work(numbers);
  block->after = numbers;
  block->closed = ++clock;

  const auto result = [&](std::size_t k) {
    return Traced(std::make_shared<Node>(Node{{}, {}, block, k}));
  };
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = result(k);
  const Traced last = std::exchange(effects(), earlier);
  if (&last.node() != &at_the_start.node()) {
    block->before.push_back(earlier);
    block->within.push_back(at_the_start);
    block->after.push_back(last);
    effects() = result(numbers.size());
  }
  return numbers;
}

std::string Printer::name(const Traced& value) {
  const Node& node = value.node();
  if (const auto found = known_.nodes.find(&node); found != known_.nodes.end())
    return found->second;
  if (node.block) return results(*node.block)[node.index];
  if (node.operands.empty()) return node.form;
  const std::string expression = fill_in(node.form, node.operands);
  std::string& name = known_.expressions[expression];
  if (name.empty()) name = declare("let", expression);
  printed_.push_back(value);
  return known_.nodes[&node] = name;
}

void Printer::assign(const std::vector<std::string>& targets, const std::vector<Traced>& values) {
  std::string statements;
  for (std::size_t k = 0; k < targets.size(); ++k) {
    std::string value = name(values[k]);
    if (value == targets[k]) continue;
    if (std::count(targets.begin(), targets.end(), value) > 0) value = declare("let", value);
    statements += fmt::format("{} = {};\n", targets[k], value);
  }
  text_ += statements;
}

std::string Printer::fill_in(const std::string& form, const std::vector<Traced>& operands) {
  fmt::dynamic_format_arg_store<fmt::format_context> names;
  for (const Traced& operand : operands) names.push_back(name(operand));
  return fmt::vformat(form, names);
}

std::string Printer::declare(std::string_view keyword, const std::string& expression) {
  std::string name = fmt::format("t{}", names_++);
  text_ += fmt::format("{} {} = {};\n", keyword, name, expression);
  return name;
}

/// Writes the earlier blocks that a value needs, or each would be run again within the next.
void Printer::hoist(const Traced& value, std::size_t opened, std::set<const void*>& seen) {
  const Node& node = value.node();
  if (known_.nodes.contains(&node) || !seen.insert(&node).second) return;
  for (const Traced& operand : node.operands) hoist(operand, opened, seen);
  if (!node.block || !seen.insert(node.block.get()).second) return;
  if (node.block->closed < opened) return void(results(*node.block));
  hoist(node.block->control, opened, seen);
  for (const auto* numbers : {&node.block->before, &node.block->after}) {
    for (const Traced& number : *numbers) hoist(number, opened, seen);
  }
}

const std::vector<std::string>& Printer::results(const Block& block) {
  if (const auto found = known_.blocks.find(&block); found != known_.blocks.end())
    return found->second;
  std::vector<std::string> variables;
  variables.reserve(block.before.size());
  for (const Traced& value : block.before) variables.push_back(declare("var", name(value)));
  std::set<const void*> seen;
  for (const Traced& value : block.after) hoist(value, block.opened, seen);
  const std::string control = name(block.control);
  text_ += block.loops ? fmt::format("while {} < {} {{\n", variables[0], control)
                       : fmt::format("if {} {{\n", control);

  const Known outside = known_;
  for (std::size_t k = 0; k < variables.size(); ++k)
    known_.nodes[&block.within[k].node()] = declare("let", variables[k]);
  assign(variables, block.after);
  text_ += "}\n";
  known_ = outside;
  return known_.blocks[&block] = variables;
}

}  // namespace riada::wgsl
