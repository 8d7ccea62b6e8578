#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "program/pass.hpp"

// The physics' number type for WebGPU. Arithmetic on it builds a graph, and a Printer writes the
// graph as WGSL in an order that does not depend on the C++ compiler.
namespace riada::wgsl {

struct Node;

class Traced {
 public:
  Traced(float value = 0);

  /// WGSL with a {} for each operand.
  explicit Traced(std::string form, std::vector<Traced> operands = {});
  explicit Traced(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  [[nodiscard]] const Node& node() const { return *node_; }

 private:
  std::shared_ptr<const Node> node_;
};

/// A branch or a loop that takes some numbers from `before` to `after`, which is made of `within`.
struct Block {
  std::string header;  ///< Such as "if {}".
  std::vector<Traced> operands;
  std::vector<Traced> before;
  std::vector<Traced> within;
  std::vector<Traced> after;
};

struct Node {
  std::string form;
  std::vector<Traced> operands;
  std::shared_ptr<const Block>
      block;  ///< If set, the node is number `index` of the block's result.
  std::size_t index = 0;
};

inline Traced operator+(const Traced& a, const Traced& b) { return Traced("{} + {}", {a, b}); }
inline Traced operator-(const Traced& a, const Traced& b) { return Traced("{} - {}", {a, b}); }
inline Traced operator*(const Traced& a, const Traced& b) { return Traced("{} * {}", {a, b}); }
inline Traced operator/(const Traced& a, const Traced& b) { return Traced("{} / {}", {a, b}); }
inline Traced operator<(const Traced& a, const Traced& b) { return Traced("{} < {}", {a, b}); }
inline Traced operator>(const Traced& a, const Traced& b) { return b < a; }
inline void operator+=(Traced& a, const Traced& b) { a = a + b; }
inline Traced min(const Traced& a, const Traced& b) { return Traced("min({}, {})", {a, b}); }
inline Traced max(const Traced& a, const Traced& b) { return Traced("max({}, {})", {a, b}); }
inline Traced abs(const Traced& a) { return Traced("abs({})", {a}); }
inline Traced floor(const Traced& a) { return Traced("floor({})", {a}); }
inline Traced sqrt(const Traced& a) { return Traced("sqrt({})", {a}); }
inline Traced inverse_sqrt(const Traced& a) { return Traced("inverseSqrt({})", {a}); }
inline Traced select(const Traced& condition, const Traced& if_true, const Traced& if_false) {
  return Traced("select({}, {}, {})", {if_false, if_true, condition});
}

/// Traces `work`, which changes only `state`, as the body of a block.
template <class State, class Work>
void trace_block(std::string header, std::vector<Traced> operands, State& state, const Work& work) {
  const auto block = std::make_shared<Block>(
      Block{std::move(header), std::move(operands), to_numbers<Traced>(state), {}, {}});
  state = from_numbers<Traced, State>([](std::size_t) { return Traced(std::string()); });
  block->within = to_numbers<Traced>(state);
  work();
  block->after = to_numbers<Traced>(state);
  state = from_numbers<Traced, State>([&](std::size_t k) {
    return Traced(std::make_shared<Node>(Node{{}, {}, block, k}));
  });
}

template <class State, class Work>
void only_where(const Traced& condition, State& state, const Work& work) {
  trace_block("if {}", {condition}, state, work);
}

/// Writes statements, each value once and after its operands.
class Printer {
 public:
  /// Writes what `value` needs, and returns the expression that stands for it.
  std::string name(const Traced& value);

  /// Assigns each value to its target, all at once.
  void assign(const std::vector<std::string>& targets, const std::vector<Traced>& values);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// What has been written in the blocks that are open.
  struct Known {
    std::map<const Node*, std::string> nodes;
    std::map<std::string, std::string> expressions;
    std::map<const Block*, std::vector<std::string>> blocks;
  };

  std::string fill_in(const std::string& form, const std::vector<Traced>& operands);
  std::string declare(std::string_view keyword, const std::string& expression);
  const std::vector<std::string>& results(const Block& block);

  Known known_;
  std::vector<Traced> printed_;  ///< Kept, so that no new node takes the address of a known one.
  std::string text_;
  int names_ = 0;
};

}  // namespace riada::wgsl
