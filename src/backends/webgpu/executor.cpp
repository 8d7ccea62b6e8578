#include "backends/webgpu/executor.hpp"

#include <deque>
#include <optional>

#include "backends/webgpu/gpu.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

using namespace wgsl;

/// So many dispatches go into one submission. The GPU runs it while the next is encoded.
constexpr std::size_t dispatches_per_submission = 64;
constexpr std::uint32_t longest_batch = 256;
constexpr std::uint32_t longest_nesting_batch = 8;  // A stall within wastes the rest of it.

/// A program, and the rounds that each of its loops is expected to take.
struct Routine {
  std::vector<Program::Step> steps;
  std::vector<Op> ops;
  std::array<std::uint32_t, most_loops> expected{};

  /// An outermost loop will be as long as last time. One within gets a margin, and forgets slowly.
  void learn(const State& state, const std::vector<Op>& among, bool nested) {
    for (const Op& op : among) {
      if (op.body.empty()) continue;
      const std::uint32_t peak = state.peaks[op.loop];
      learn(state, op.body, true);
      if (peak == 0 && state.stalled != 0) continue;  // It may not have had its turn.
      std::uint32_t& rounds = expected[op.loop];
      if (nested)
        rounds = std::max(peak + (peak + 3) / 4, rounds * 7 / 8);
      else if (peak > 0 && state.rounds[op.loop] == 0)
        rounds = peak;
    }
  }
};

class WebGpuExecutor final : public Executor {
 public:
  WebGpuExecutor(Layout layout, KernelTable<Tracer> tracers)
      : layout_(std::move(layout)), tracers_(std::move(tracers)) {}

  void write_particles(Particles particles, std::uint32_t next_id) override {
    const auto count = static_cast<std::uint32_t>(particles.size());
    state_.tally = {.count = count, .next_id = std::max(count, next_id)};
    set_up(particles, count, plan_ ? read_gauges() : Particles());
  }

  void reserve(std::size_t capacity, const Grid& grid) override {
    layout_.grid = grid;
    set_up(read_particles().get(), std::max<std::size_t>(capacity, state_.tally.count),
           read_gauges());
  }

  [[nodiscard]] Tally tally() const override { return state_.tally; }

  std::future<Particles> read_particles() override { return read(0, state_.tally.count); }

  void write_gauges(const Particles& gauges) override {
    if (gauges.size() == sizes_.gauges) return write_records(gauges, sizes_.capacity);
    set_up(read_particles().get(), sizes_.capacity, gauges);
    run(Program().sort());
  }

  Particles read_gauges() override { return read(sizes_.capacity, sizes_.gauges).get(); }

  void write_globals(std::span<const float> words, int first) override {
    std::copy(words.begin(), words.end(), state_.globals.begin() + first);
  }
  std::array<float, most_globals> read_globals() override { return state_.globals; }

  void write_rows(const std::vector<float>& rows) override { write("rows", 0, rows); }
  std::vector<float> read_rows() override {
    std::vector<float> rows = layout_.stage->rows;
    if (!plan_ || rows.empty()) return rows;
    gpu_->fetch(gpu_->snapshot(buffers_.at("rows"), 0, rows.size() * sizeof(float)),
                std::as_writable_bytes(std::span(rows)));
    return rows;
  }

  void run(const Program& program) override {
    auto known = std::ranges::find(routines_, program.steps(), &Routine::steps);
    if (known == routines_.end())
      known = routines_.insert(known, {program.steps(), plan_.value().add(program.steps())});
    while (dispatches_.size() < plan_->kernels().size()) {
      dispatches_.push_back(gpu_->compile(plan_->kernels()[dispatches_.size()], buffers_));
    }
    std::uint32_t stalled = 0;
    do {
      state_.skipping = state_.stalled = 0;
      state_.peaks = {};
      gpu_->write(buffers_.at("state"), 0, std::as_bytes(std::span(&state_, 1)));
      play(*known, known->ops, stalled);
      fetch_state();
      known->learn(state_, known->ops, false);
      stalled = state_.stalled;
    } while (stalled != 0);
  }

  [[nodiscard]] std::size_t peak_bytes() const override {
    return webgpu_executor_bytes(layout_, sizes_.capacity);
  }

 private:
  void perform(const Program::Step& step) override { run(Program({step})); }

  void set_up(const Particles& particles, std::size_t capacity, const Particles& gauges) {
    const std::vector<float> rows = read_rows();
    sizes_ = {capacity, gauges.size(), layout_.grid.bins()};
    plan_.emplace(layout_, sizes_, tracers_);
    routines_.clear();
    dispatches_.clear();
    buffers_.clear();
    const auto bytes = buffer_sizes(layout_, sizes_);
    for (const auto& [name, size] : bytes) {
      if (size <= gpu_->adapter().largest_buffer()) continue;
      throw InputError(
          fmt::format("{} particles need a buffer of {} bytes, and this WebGPU device's limit is "
                      "{}; raise the spacing",
                      capacity, size, gpu_->adapter().largest_buffer()));
    }
    for (const auto& [name, size] : bytes) buffers_[name] = gpu_->allocate(size);
    write("world", 0, world_words(layout_, sizes_));
    write("lookups", 0, layout_.stage->lookups);
    write_rows(rows);
    write_records(particles, 0);
    write_records(gauges, capacity);
    state_.tally.keep(state_.tally.count, state_.globals.data(), capacity);
  }

  void write_records(const Particles& particles, std::size_t first) {
    for (std::size_t r = 0; r < particles.records.size(); ++r) {
      const auto [buffer, start] = record_place(static_cast<int>(r), sizes_);
      write(buffer, start / sizeof(Record) + first, particles.records[r]);
    }
  }

  template <class T>
  void write(const std::string& buffer, std::size_t first, const std::vector<T>& values) {
    gpu_->write(buffers_.at(buffer), first * sizeof(T), std::as_bytes(std::span(values)));
  }

  std::future<Particles> read(std::size_t first, std::size_t count) {
    std::vector<Buffer> copies(layout_.fields.records());
    for (std::size_t r = 0; r < copies.size(); ++r) {
      const auto [buffer, start] = record_place(static_cast<int>(r), sizes_);
      copies[r] = gpu_->snapshot(buffers_.at(buffer), start + first * sizeof(Record),
                                 count * sizeof(Record));
    }
    return std::async(std::launch::deferred, [gpu = gpu_, copies = std::move(copies), count] {
      Particles particles(static_cast<int>(copies.size()), count);
      for (std::size_t r = 0; r < copies.size(); ++r)
        gpu->fetch(copies[r], std::as_writable_bytes(std::span(particles.records[r])));
      return particles;
    });
  }

  /// Passes over all that comes before the loop that has `stalled`, and clears that there.
  void play(const Routine& routine, const std::vector<Op>& ops, std::uint32_t& stalled) {
    for (const Op& op : ops) {
      if (!op.body.empty() && stalled <= op.loop + 1) {
        const std::uint32_t batch = batch_of(op, routine.expected[op.loop], stalled != 0);
        if (stalled == op.loop + 1) stalled = 0;
        for (std::uint32_t round = 0; round < batch; ++round) play(routine, op.body, stalled);
      } else if (stalled == 0) {
        pending_.push_back(&dispatches_[op.kernel]);
        if (pending_.size() == dispatches_per_submission) gpu_->submit(std::exchange(pending_, {}));
      }
    }
  }

  [[nodiscard]] std::uint32_t batch_of(const Op& loop, std::uint32_t expected, bool resumed) const {
    const std::uint32_t done = state_.rounds[loop.loop];
    const std::uint32_t wanted =
        resumed ? std::max(expected, done + done / 2 + 2) - done : expected;
    const bool nests = std::ranges::any_of(loop.body, [](auto& op) { return !op.body.empty(); });
    return std::min(wanted, nests ? longest_nesting_batch : longest_batch);
  }

  void fetch_state() {
    if (!pending_.empty()) gpu_->submit(std::exchange(pending_, {}));
    gpu_->fetch(gpu_->snapshot(buffers_.at("state"), 0, sizeof(State)),
                std::as_writable_bytes(std::span(&state_, 1)));
    if (state_.tally.overflowed != 0) throw RunError(overflow_message);
  }

  Layout layout_;
  KernelTable<Tracer> tracers_;
  std::shared_ptr<Gpu> gpu_ = std::make_shared<Gpu>();
  Sizes sizes_;
  State state_;
  Buffers buffers_;
  std::optional<Plan> plan_;
  std::deque<Dispatch> dispatches_;
  std::vector<const Dispatch*> pending_;
  std::vector<Routine> routines_;
};

}  // namespace

std::unique_ptr<Executor> make_webgpu_executor(const Layout& layout, KernelTable<Tracer> tracers) {
  return std::make_unique<WebGpuExecutor>(layout, std::move(tracers));
}

std::size_t webgpu_executor_bytes(const Layout& layout, std::size_t capacity) {
  std::size_t bytes = 0;
  for (const auto& [name, size] : buffer_sizes(layout, {capacity, 0, layout.grid.bins()}))
    bytes += size;
  return bytes;
}

Device find_webgpu_device(bool software) {
  try {
    const Adapter& adapter = Adapter::shared();
    // WebGPU does not tell what is free. A third of a run's memory is in its largest buffer.
    return {Backend::webgpu, software || !adapter.software,
            adapter.name + (adapter.software ? ", in software" : ""), 4 * adapter.largest_buffer()};
  } catch (const RunError& error) {
    return {Backend::webgpu, false, error.what()};
  }
}

}  // namespace riada
