#include "backends/webgpu/traced.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>

namespace riada::wgsl {

Traced::Traced(float value)
    : Traced(fmt::format(fmt::runtime(value < 0 ? "({}f)" : "{}f"), value)) {}

Traced::Traced(std::string form, std::vector<Traced> operands)
    : node_(std::make_shared<Node>(Node{std::move(form), std::move(operands), nullptr, 0})) {}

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

const std::vector<std::string>& Printer::results(const Block& block) {
  if (const auto found = known_.blocks.find(&block); found != known_.blocks.end())
    return found->second;
  std::vector<std::string> variables;
  variables.reserve(block.before.size());
  for (const Traced& value : block.before) variables.push_back(declare("var", name(value)));
  const std::string header = fill_in(block.header, block.operands);
  text_ += header + " {\n";

  const Known outside = known_;
  for (std::size_t k = 0; k < variables.size(); ++k)
    known_.nodes[&block.within[k].node()] = declare("let", variables[k]);
  assign(variables, block.after);
  text_ += "}\n";
  known_ = outside;
  return known_.blocks[&block] = variables;
}

}  // namespace riada::wgsl
