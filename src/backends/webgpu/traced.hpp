#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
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
  bool loops = false;  ///< While its first number is below `control`. Else it runs if `control`.
  Traced control;
  std::vector<Traced> before;
  std::vector<Traced> within;
  std::vector<Traced> after;
  std::size_t opened = 0;  ///< A block that was closed by then is not part of this one.
  std::size_t closed = 0;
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

/// What this thread has traced that reads or changes memory, in order: a number of no meaning that
/// depends on all of it.
Traced& effects();

/// Adds a call to the effects, and returns its result. In `form`, {1} is the first operand.
Traced effect(std::string form, std::vector<Traced> operands);

/// Traces `work`, which takes numbers to their next values, as the body of a block.
std::vector<Traced> trace_block(bool loops, const Traced& control, std::vector<Traced> numbers,
                                const std::function<void(std::vector<Traced>&)>& work);

template <class State>
void set_numbers(State& state, const std::vector<Traced>& numbers, std::size_t first) {
  state = from_numbers<Traced, State>([&](std::size_t k) { return numbers[first + k]; });
}

template <class State, class Work>
void only_where(const Traced& condition, State& state, const Work& work) {
  const auto body = [&](std::vector<Traced>& numbers) {
    set_numbers(state, numbers, 0);
    work();
    numbers = to_numbers<Traced>(state);
  };
  set_numbers(state, trace_block(false, condition, to_numbers<Traced>(state), body), 0);
}

template <class State, class Work>
void repeat(const Traced& count, State& state, const Work& work) {
  const auto counted = [&](const Traced& k) {
    std::vector<Traced> numbers = to_numbers<Traced>(state);
    numbers.insert(numbers.begin(), k);
    return numbers;
  };
  const auto body = [&](std::vector<Traced>& numbers) {
    set_numbers(state, numbers, 1);
    work(numbers[0]);
    numbers = counted(numbers[0] + 1.0f);
  };
  set_numbers(state, trace_block(true, count, counted(0.0f), body), 1);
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
  void hoist(const Traced& value, std::size_t opened, std::set<const void*>& seen);
  const std::vector<std::string>& results(const Block& block);

  Known known_;
  std::vector<Traced> printed_;  ///< Kept, so that no new node takes the address of a known one.
  std::string text_;
  int names_ = 0;
};

}  // namespace riada::wgsl
