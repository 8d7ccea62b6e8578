#include "backends/cpu/executor.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <cstring>

#include "backends/cluster/workbench.hpp"
#include "neighbors/plan.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// A lane that reads past its list may meet positions this far past the last particle.
constexpr std::size_t padding = code_padding;

Columns columns_of(Particles& particles) {
  Columns columns{};
  for (std::size_t r = 0; r < particles.records.size(); ++r)
    columns[r] = particles.records[r].data();
  return columns;
}

void list_neighbors(const PassData& data, Chunk& chunk) {
  Candidates& found = chunk.neighbors;
  found.size = 0;
  Surroundings around;
  std::size_t longest = 0;
  for (std::uint32_t k = chunk.begin; k < chunk.end; ++k) {
    const std::uint32_t i = data.portion.particle(k);
    const std::size_t start = found.size;
    append_candidates(data.index, data.ticks(i), around, found);
    if (data.tally->strays != 0) {
      std::uint32_t* const list = found.points.data();
      const auto stranger = [&](std::uint32_t j) { return !data.within_a_lap(i, j); };
      found.size = std::remove_if(list + start, list + found.size, stranger) - list;
    }
    longest = std::max(longest, found.size - start);
    chunk.offsets[k - chunk.begin + 1] = static_cast<std::uint32_t>(found.size);
  }
  std::fill(chunk.offsets.begin() + (chunk.end - chunk.begin), chunk.offsets.end(), found.size);
  found.make_room(longest);
}

class CpuExecutor final : public Executor, Workbench {
 public:
  CpuExecutor(const Layout& layout, int threads, KernelTable<CpuKernel> kernels)
      : layout_(layout),
        kernels_(std::move(kernels)),
        arena_(threads > 0 ? std::min(threads, tbb::info::default_concurrency())
                           : tbb::task_arena::automatic),
        index_(layout.grid),
        particles_(layout.fields.records(), 0),
        aside_(layout.fields.records(), 0),
        rows_(layout.stage->rows),
        sums_(layout.stage->sums) {}

  void write_particles(Particles particles, std::uint32_t next_id) override {
    const auto count = static_cast<std::uint32_t>(particles.size());
    particles_ = std::move(particles);
    tally_ = {.count = count};
    write_next_id(std::max(count, next_id));
    reserve(count, layout_.grid);
  }

  void reserve(std::size_t capacity, const Grid& grid) override {
    if (grid.slots != layout_.grid.slots) reindex(grid);
    capacity_ = static_cast<std::uint32_t>(std::max<std::size_t>(capacity, tally_.count));
    for (int r = 0; r < layout_.fields.records(); ++r) {
      particles_.records[r].reserve(capacity_ + padding);
      particles_.records[r].resize(capacity_ + padding);
      if ((layout_.fields.kept() >> r & 1) != 0) aside_.records[r].resize(capacity_);
    }
    tally_.keep(tally_.count, globals_.data(), capacity_);
  }

  [[nodiscard]] Tally tally() const override { return tally_; }
  [[nodiscard]] std::uint64_t next_id() const override { return next_id_; }
  void write_next_id(std::uint64_t id) override { tally_.next_id = next_id_ = id; }

  std::future<Particles> read_particles() override {
    Particles copy;
    for (const auto& column : particles_.records) {
      copy.records.emplace_back(column.begin(), column.begin() + tally_.count);
    }
    std::promise<Particles> promise;
    promise.set_value(std::move(copy));
    return promise.get_future();
  }

  void write_gauges(const Particles& gauges) override { gauges_ = gauges; }
  Particles read_gauges() override { return gauges_; }

  void write_globals(std::span<const float> words, int first) override {
    std::copy(words.begin(), words.end(), globals_.begin() + first);
  }
  std::array<float, most_globals> read_globals() override { return globals_; }

  void write_rows(const std::vector<float>& rows) override { rows_ = rows; }
  std::vector<float> read_rows() override { return rows_; }

  void run(const Program& program) override {
    arena_.execute([&] { Executor::run(program); });
  }

  [[nodiscard]] std::size_t peak_bytes() const override {
    std::size_t bytes = capacity_ * record_bytes(layout_.fields) +
                        index_bytes(layout_.grid, capacity_) + layout_.stage->bytes();
    for (const Chunk& chunk : chunks_) {
      bytes += sizeof(Chunk) + chunk.neighbors.points.capacity() * sizeof(std::uint32_t);
    }
    return bytes;
  }

  Workbench* workbench() override { return this; }

 private:
  [[nodiscard]] bool on_gpu() const override { return false; }
  std::shared_ptr<void> allocate(std::size_t bytes, bool /*on_host*/) override {
    return std::make_shared<std::uint64_t[]>(bytes / sizeof(std::uint64_t) + 1);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void each(std::uint32_t items, const Chore& chore) override {
    const std::size_t grain = std::clamp(items / 64, 1U, 2048U);
    const auto run = [&](const auto& work) { parallel_each(items, work, grain); };
    arena_.execute([&] { std::visit(run, chore.work); });
  }
  void sum_counts(const std::uint32_t* counts, std::uint32_t* sums, std::size_t size) override {
    arena_.execute([&] { riada::sum_counts(counts, sums, size); });
  }
  Columns columns() override { return columns_of(particles_); }
  Sum* sums() override { return sums_.data(); }
  void recount(std::uint32_t count) override { tally_.count = count; }
  void reindex(const Grid& grid) override { index_ = CpuIndex(layout_.grid = grid); }
  void sort(const Roster& roster) override {
    arena_.execute([&] { sort(false, roster); });
  }
  void wait() override {}

  void perform(const Program::Step& step) override { launch(step, {}); }

  void launch(const Program::Step& step, const Portion& portion) override {
    using Kind = Program::Step::Kind;
    arena_.execute([&] {
      if (step.kind == Kind::sort || step.kind == Kind::move_and_sort)
        return sort(step.kind == Kind::move_and_sort, {});
      if (step.kind == Kind::append) append(step.word);
      run_pass(step, portion);
    });
  }

  void sort(bool moves, const Roster& roster) {
    const Reorder reorder{columns_of(particles_), columns_of(aside_),
                          layout_.fields.kept(),  layout_.space,
                          layout_.grid,           moves,
                          &tally_.strays,         roster};
    index_.build(tally_.count, reorder, reorder);
    tally_.keep(index_.view().starts[layout_.grid.bins()], globals_.data(), capacity_);
  }

  void append(int word) {
    tally_.append(globals_.data(), word, capacity_);
    if (tally_.overflowed != 0) throw RunError(overflow_message);
    next_id_ += tally_.count - tally_.first_new;
    const Newcomer newcomer{columns_of(particles_), layout_.fields.records(),
                            layout_.fields.id_record(), &tally_, &next_id_};
    for (std::uint32_t i = tally_.first_new; i < tally_.count; ++i) newcomer(i);
  }

  void run_pass(const Program::Step& step, const Portion& portion) {
    Sum* const sums = portion.sums != nullptr ? portion.sums : sums_.data();
    const bool samples = step.kind == Program::Step::Kind::sample;
    const Tally gauge_tally{.count = static_cast<std::uint32_t>(gauges_.size()), .strays = 1};
    const PassData data{
        .own = with_material(columns_of(samples ? gauges_ : particles_)),
        .particles = columns_of(particles_),
        .tally = samples ? &gauge_tally : &tally_,
        .only_new = step.kind == Program::Step::Kind::append,
        .lists = lists_of(step),
        .space = layout_.space,
        .index = index_.view(),
        .globals = globals_.data(),
        .stage = stage_over(*layout_.stage, rows_.data(), layout_.stage->lookups.data(), sums),
        .items = static_cast<std::uint32_t>(step.word),
        .portion = portion};
    const CpuKernel kernel = kernels_.at(step.pass.name)[layout_.dimensions - 2];
    if (step.pass.scalar || step.kind == Program::Step::Kind::items) return kernel(data, nullptr);

    std::vector<Chunk>& chunks = samples ? gauge_chunks_ : chunks_;
    static_assert(granule == Chunk::size);
    const std::size_t skipped = portion.first / Chunk::size;
    const std::size_t count = (data.end() - data.first() + Chunk::size - 1) / Chunk::size;
    if (chunks.size() < skipped + count) chunks.resize(skipped + count);
    const auto run_chunk = [&](std::uint32_t k) {
      Chunk& chunk = chunks[skipped + k];
      chunk.begin = data.first() + k * Chunk::size;
      chunk.end = std::min(chunk.begin + Chunk::size, data.end());
      if (step.pass.pairs && data.lists != PassData::Lists::reuse) list_neighbors(data, chunk);
      kernel(data, &chunk);
    };
    parallel_each(count, run_chunk, 1);

    for (const FieldInfo& field : step.pass.writes) {
      if (field.kind != FieldInfo::Kind::maximum) continue;
      auto bits = std::bit_cast<std::uint32_t>(globals_[field.word]);
      for (Chunk& chunk : chunks) bits = std::max(bits, std::exchange(chunk.maxima[field.word], 0));
      globals_[field.word] = std::bit_cast<float>(bits);
    }
  }

  Layout layout_;
  KernelTable<CpuKernel> kernels_;
  tbb::task_arena arena_;
  CpuIndex index_;
  Particles particles_;
  Particles aside_;
  Particles gauges_;
  std::vector<float> rows_;
  std::vector<Sum> sums_;
  std::vector<Chunk> chunks_;
  std::vector<Chunk> gauge_chunks_;
  Tally tally_;
  std::uint64_t next_id_ = 0;
  std::uint32_t capacity_ = 0;
  std::array<float, most_globals> globals_{};
};

}  // namespace

std::unique_ptr<Executor> make_cpu_executor(const Layout& layout, int threads,
                                            KernelTable<CpuKernel> kernels) {
  return std::make_unique<CpuExecutor>(layout, threads, std::move(kernels));
}

std::size_t cpu_executor_bytes(const Layout& layout, std::size_t capacity) {
  // The sphere's neighbours, with the sieve's margin and a list's room to grow.
  const double listed =
      1.5 * (layout.dimensions == 3 ? 4.2 : 3.2) * std::pow(layout.support, layout.dimensions);
  const std::size_t each = record_bytes(layout.fields) + sizeof(Chunk) / Chunk::size +
                           static_cast<std::size_t>(listed) * sizeof(std::uint32_t);
  return capacity * each + index_bytes(layout.grid, capacity) + layout.stage->bytes();
}

}  // namespace riada
