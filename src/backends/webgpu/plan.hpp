#pragma once

#include "backends/webgpu/pass_kernel.hpp"
#include "program/storage.hpp"

// Programs as data for WebGPU: buffers, kernels, and lists of dispatches. A player needs to know
// nothing else. There is one in executor.cpp, and one in web/player.js.
namespace riada::wgsl {

constexpr std::uint32_t most_loops = 8;  // In one program.

/// The buffer "state".
struct State {
  std::array<float, most_globals> globals{};
  Tally tally;
  std::uint32_t skipping = 0;  ///< While it is not 0, every kernel does nothing.
  std::uint32_t stalled = 0;   ///< 1 more than the number of a loop whose batch was too short.
  std::array<std::uint32_t, most_loops> peaks{};   ///< The most rounds that each loop has taken.
  std::array<std::uint32_t, most_loops> rounds{};  ///< So far, of those that have not ended.
};

struct Kernel {
  struct Binding {
    std::string buffer;
    std::string type;  ///< A GPUBufferBindingType.
  };

  std::string name;
  std::string code;
  std::vector<Binding> bindings;
  std::array<std::uint32_t, 2> groups{1, 1};
};

/// A dispatch or, if it has a body, a loop. A player guesses how many rounds each loop takes, and
/// submits a whole program before it looks at the state. Rounds past a loop's end do nothing. If a
/// loop needs more, it stalls, and all that follows does nothing. The player then clears
/// `skipping`, `stalled` and `peaks`, and goes on with more rounds of that loop. So no result
/// depends on the guesses.
struct Op {
  std::size_t kernel = 0;
  std::uint32_t loop = 0;  ///< Loops are numbered in the order in which their bodies end.
  std::vector<Op> body;
};

using Tracer = TracedPass (*)();

template <template <class, int> class... Pass>
KernelTable<Tracer> tracers_of(PassList<Pass...> /*passes*/) {
  return {{Pass<float, 3>::name, {trace_pass<Pass, 2>, trace_pass<Pass, 3>}}...};
}

KernelTable<Tracer> engine_tracers();

struct Sizes {
  std::size_t capacity = 0;
  std::size_t gauges = 0;
  std::size_t bins = 0;  ///< Of the largest grid that will be used.
};

/// The buffer that holds a record, and the byte at which it begins there.
inline std::pair<std::string, std::size_t> record_place(int record, const Sizes& sizes) {
  const std::size_t stretch = (sizes.capacity + 1 + sizes.gauges) * sizeof(Record);  // Never empty.
  return {fmt::format("record{}", buffer_of(record)), stretch_of(record) * stretch};
}

/// The bytes of each buffer.
std::map<std::string, std::size_t> buffer_sizes(const Layout& layout, const Sizes& sizes);

/// The buffer "world".
std::vector<std::uint32_t> world_words(const Layout& layout, const Sizes& sizes);

class Plan {
 public:
  /// Throws InputError for more solids than WebGPU takes.
  Plan(Layout layout, const Sizes& sizes, KernelTable<Tracer> tracers);

  /// Adds the kernels that the steps need.
  std::vector<Op> add(const std::vector<Program::Step>& steps);

  /// Adds a kernel over the particles, made of files of the folder wgsl and of `more` code.
  Op add_files(std::string name, const std::vector<std::string>& files,
               const std::string& more = "");

  [[nodiscard]] const std::vector<Kernel>& kernels() const { return kernels_; }

 private:
  void add_step(const Program::Step& step, std::vector<Op>& ops);
  void add_sort(bool moves, std::vector<Op>& ops);
  void flush_scalars(std::vector<Op>& ops);
  Op add_kernel(std::string name, const std::string& code, std::size_t groups,
                bool writes_state = false);

  Layout layout_;
  Sizes sizes_;
  KernelTable<Tracer> tracers_;
  std::vector<Kernel> kernels_;
  std::uint32_t loops_ = 0;  ///< So far, in the program that is being added.
  std::string scalars_;      ///< Statements for one thread, which will share a dispatch.
  std::string maxima_;       ///< Statements that must come before the next of those.
};

}  // namespace riada::wgsl
