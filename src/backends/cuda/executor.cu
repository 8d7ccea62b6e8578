#include <cub/device/device_scan.cuh>
#include <optional>

#include "backends/cluster/workbench.hpp"
#include "backends/cuda/graph.cuh"
#include "backends/cuda/kernels.cuh"
#include "neighbors/plan.hpp"

namespace riada {
namespace {

/// A batch for each row and one for each 32 candidates, with some to spare. A particle that has
/// more searches anew in every pass.
int list_slots(const Layout& layout) {
  const double candidates =
      (layout.dimensions == 3 ? 16.5 : 6) * std::pow(layout.support, layout.dimensions);
  const int rows = layout.dimensions == 3 ? 9 : 3;
  const int seams =
      layout.grid.axes[0].wraps ? rows - 3 : 0;  // A period or a block's edge cuts every row.
  return rows + seams + static_cast<int>(candidates / 32) + 3;
}

std::size_t list_batches(const Layout& layout, std::size_t capacity) {
  return (capacity / BatchLists::warp + 1) * BatchLists::warp * list_slots(layout);
}

/// Some records of some particles, on the device.
struct Store {
  std::array<DeviceArray<Record>, most_records> arrays;
  Columns columns{};
  std::size_t capacity = 0;

  Store() = default;
  Store(unsigned records, std::size_t size, cudaStream_t stream) : capacity(size) {
    for (int r = 0; r < most_records; ++r) {
      if ((records >> r & 1) != 0) arrays[r] = make_device_array<Record>(size, stream);
      columns[r] = arrays[r].get();
    }
  }

  void copy_from(const Store& other, std::size_t count, cudaStream_t stream) const {
    for (int r = 0; r < most_records && other.columns[r] != nullptr; ++r) {
      check(cudaMemcpyAsync(columns[r], other.columns[r], count * sizeof(Record), cudaMemcpyDefault,
                            stream));
    }
    check(cudaStreamSynchronize(stream));
  }

  void upload(const Particles& from, cudaStream_t stream) const {
    for (std::size_t r = 0; r < from.records.size(); ++r)
      copy_now(columns[r], from.records[r].data(), from.size(), stream);
  }

  [[nodiscard]] Particles download(int records, std::size_t count, cudaStream_t stream) const {
    Particles to(records, count);
    for (int r = 0; r < records; ++r) copy_now(to.records[r].data(), columns[r], count, stream);
    return to;
  }
};

/// What the host reads back after a run, in one piece.
struct Status {
  std::array<float, most_globals> globals;
  Tally tally;
  Tally gauge_tally;
  std::uint64_t next_id;
};

__global__ void append_kernel(Status* status, int word, std::uint32_t capacity) {
  status->tally.append(status->globals.data(), word, capacity);
  status->next_id += status->tally.count - status->tally.first_new;
}

__global__ void recount_kernel(Status* status, const std::uint32_t* sorted,
                               std::uint32_t capacity) {
  status->tally.keep(*sorted, status->globals.data(), capacity);
}

template <class Work>
__global__ void chore_kernel(std::uint32_t items, const __grid_constant__ Work work) {
  const std::uint32_t item = blockIdx.x * blockDim.x + threadIdx.x;
  if (item < items) work(item);
}

class CudaExecutor final : public Executor, Workbench {
 public:
  CudaExecutor(const Layout& layout, KernelTable<CudaKernel> kernels)
      : layout_(layout),
        kernels_(std::move(kernels)),
        status_(make_device_array<Status>(1, stream())),
        rows_(make_device_array<float>(layout.stage->rows.size(), stream())),
        lookups_(make_device_array<std::array<float, 4>>(layout.stage->lookups.size(), stream())),
        sums_(make_device_array<Sum>(layout.stage->sums, stream())) {
    copy_now(lookups_.get(), layout.stage->lookups.data(), layout.stage->lookups.size(), stream());
    write_rows(layout.stage->rows);
  }

  void write_particles(Particles particles, std::uint32_t next_id) override {
    const auto count = static_cast<std::uint32_t>(particles.size());
    seen_.tally = {};
    reserve(count, layout_.grid);
    particles_.upload(particles, stream());
    seen_.tally = {.count = count};
    seen_.globals[room_word] = 0;
    write_next_id(std::max(count, next_id));
  }

  void reserve(std::size_t capacity, const Grid& grid) override {
    layout_.grid = grid;
    capacity = std::max<std::size_t>(capacity, seen_.tally.count);
    graphs_.clear();
    index_.reset();
    lists_.reset();
    aside_ = {};
    Store larger(all_records(), capacity, stream());
    larger.copy_from(particles_, seen_.tally.count, stream());
    particles_ = std::move(larger);
    aside_ = Store(layout_.fields.kept(), capacity, stream());
    lists_ = make_device_array<Batch>(list_batches(layout_, capacity), stream());
    index_.emplace(layout_.grid, capacity, stream());
    seen_.globals[room_word] = static_cast<float>(capacity - seen_.tally.count);
    send_status();
  }

  [[nodiscard]] Tally tally() const override { return seen_.tally; }
  [[nodiscard]] std::uint64_t next_id() const override { return seen_.next_id; }
  void write_next_id(std::uint64_t id) override {
    seen_.tally.next_id = seen_.next_id = id;
    send_status();
  }

  std::future<Particles> read_particles() override {
    // Allocating and freeing wait for the whole device, so copies are kept for the next frame.
    const std::size_t count = seen_.tally.count;
    auto idle = std::find_if(copies_.begin(), copies_.end(),
                             [](const auto& copy) { return copy.use_count() == 1; });
    if (idle == copies_.end()) idle = copies_.insert(idle, std::make_shared<Store>());
    if ((*idle)->capacity <= count)
      **idle = Store(all_records(), particles_.capacity + 1, stream());
    (*idle)->copy_from(particles_, count, stream());
    return std::async(std::launch::deferred, [copy = *idle, records = layout_.fields.records(),
                                              count, device = current_device()]() mutable {
      check(cudaSetDevice(device));
      return std::exchange(copy, nullptr)->download(records, count, make_stream().get());
    });
  }

  void write_gauges(const Particles& gauges) override {
    if (gauges.size() != gauges_.capacity) {
      graphs_.clear();
      gauges_ = Store(all_records(), gauges.size(), stream());
    }
    gauges_.upload(gauges, stream());
    seen_.gauge_tally = {.count = static_cast<std::uint32_t>(gauges.size()), .strays = 1};
    send_status();
  }

  Particles read_gauges() override {
    return gauges_.download(layout_.fields.records(), gauges_.capacity, stream());
  }

  void write_globals(std::span<const float> words, int first) override {
    std::copy(words.begin(), words.end(), seen_.globals.begin() + first);
    send_status();
  }
  std::array<float, most_globals> read_globals() override { return seen_.globals; }

  void write_rows(const std::vector<float>& rows) override {
    copy_now(rows_.get(), rows.data(), rows.size(), stream());
  }
  std::vector<float> read_rows() override {
    std::vector<float> rows(layout_.stage->rows.size());
    copy_now(rows.data(), rows_.get(), rows.size(), stream());
    return rows;
  }

  void run(const Program& program) override {
    auto known = std::find_if(graphs_.begin(), graphs_.end(),
                              [&](const auto& entry) { return entry.first == program.steps(); });
    if (known == graphs_.end()) {
      GraphExec graph = record_graph(program.steps(), globals(), stream(),
                                     [&](const auto& step) { launch(step, {}); });
      known = graphs_.emplace(known, program.steps(), std::move(graph));
    }
    check(cudaGraphLaunch(known->second.get(), stream()));
    fetch_status();
  }

  [[nodiscard]] std::size_t peak_bytes() const override {
    std::size_t bytes = cuda_executor_bytes(layout_, particles_.capacity);
    for (const auto& copy : copies_)
      bytes += copy->capacity * layout_.fields.records() * sizeof(Record);
    return bytes;
  }

  Workbench* workbench() override { return this; }

 private:
  [[nodiscard]] bool on_gpu() const override { return true; }

  std::shared_ptr<void> allocate(std::size_t bytes, bool on_host) override {
    if (!on_host) return make_device_array<std::byte>(bytes, stream());
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, bytes));
    return {pinned, cudaFreeHost};
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    copy_now(static_cast<std::byte*>(to), static_cast<const std::byte*>(from), bytes, stream());
  }

  void each(std::uint32_t items, const Chore& chore) override {
    constexpr unsigned threads = 128;
    const auto run = [&](const auto& work) {
      chore_kernel<<<blocks_for(items, threads), threads, 0, stream()>>>(items, work);
    };
    if (items > 0) std::visit(run, chore.work);
    check(cudaGetLastError());
  }

  void sum_counts(const std::uint32_t* counts, std::uint32_t* sums, std::size_t size) override {
    std::size_t bytes = 0;
    const auto scan = [&](void* workspace) {
      check(cub::DeviceScan::ExclusiveSum(workspace, bytes, counts, sums, static_cast<int>(size),
                                          stream()));
    };
    scan(nullptr);
    scan(scan_workspace_.room_for(bytes));
  }

  Columns columns() override { return particles_.columns; }
  Sum* sums() override { return sums_.get(); }

  void recount(std::uint32_t count) override {
    seen_.tally.count = count;
    send_status();
  }

  void reindex(const Grid& grid) override {
    if (grid.axes[0].wraps != layout_.grid.axes[0].wraps)
      return reserve(particles_.capacity, grid);  // The lists change their size.
    graphs_.clear();
    index_.emplace(layout_.grid = grid, particles_.capacity, stream());
  }

  void sort(const Roster& roster) override {
    enqueue_sort(false, true, roster);
    fetch_status();
  }

  void wait() override { fetch_status(); }

  void launch(const Program::Step& step, const Portion& portion) override {
    using Kind = Program::Step::Kind;
    if (step.kind == Kind::sort || step.kind == Kind::move_and_sort)
      return enqueue_sort(step.kind == Kind::move_and_sort, step.word != 0, {});
    if (step.kind == Kind::append) {
      append_kernel<<<1, 1, 0, stream()>>>(status_.get(), step.word, particles_.capacity);
      launch_each(count(), stream(),
                  Newcomer{particles_.columns, layout_.fields.records(), layout_.fields.id_record(),
                           &status_->tally, &status_->next_id});
    }
    launch_pass(step, portion);
  }

  void perform(const Program::Step& step) override {
    launch(step, {});
    fetch_status();
  }

  void enqueue_sort(bool moves, bool drops, const Roster& roster) {
    const Reorder reorder{particles_.columns, aside_.columns, layout_.fields.kept(),  layout_.space,
                          layout_.grid,       moves,          &status_->tally.strays, roster};
    index_->build(count(), reorder, reorder);
    if (!drops) return;
    recount_kernel<<<1, 1, 0, stream()>>>(
        status_.get(), index_->view().starts + layout_.grid.bins(), particles_.capacity);
  }

  void launch_pass(const Program::Step& step, const Portion& portion) {
    const bool samples = step.kind == Program::Step::Kind::sample;
    const Store& own = samples ? gauges_ : particles_;
    Sum* const sums = portion.sums != nullptr ? portion.sums : sums_.get();
    PassData data{.own = with_material(own.columns),
                  .particles = particles_.columns,
                  .tally = samples ? &status_->gauge_tally : &status_->tally,
                  .only_new = step.kind == Program::Step::Kind::append,
                  .lists = lists_of(step),
                  .space = layout_.space,
                  .index = index_->view(),
                  .globals = globals(),
                  .stage = stage_over(*layout_.stage, rows_.get(), lookups_.get(), sums),
                  .items = static_cast<std::uint32_t>(step.word),
                  .portion = portion};
    const std::size_t items = step.kind == Program::Step::Kind::items ? data.items
                              : portion.members != nullptr            ? portion.end - portion.first
                                                                      : own.capacity;
    BatchLists lists{lists_.get(), list_slots(layout_)};
    std::array<void*, 3> arguments{&data, &lists, &data.globals};
    check(cudaLaunchKernel(kernels_.at(step.pass.name)[layout_.dimensions - 2],
                           step.pass.scalar ? 1 : blocks_for(items, pass_threads),
                           step.pass.scalar ? 1 : pass_threads, arguments.data(), 0, stream()));
  }

  void send_status() {
    check(cudaMemcpyAsync(status_.get(), &seen_, sizeof(Status), cudaMemcpyDefault, stream()));
  }

  void fetch_status() {
    copy_now(&seen_, status_.get(), 1, stream());
    if (seen_.tally.overflowed != 0) throw RunError(overflow_message);
  }

  [[nodiscard]] DeviceCount count() const { return {&status_->tally.count, particles_.capacity}; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] float* globals() const { return reinterpret_cast<float*>(status_.get()); }
  [[nodiscard]] unsigned all_records() const { return (1U << layout_.fields.records()) - 1; }

  Layout layout_;
  KernelTable<CudaKernel> kernels_;
  Stream stream_ = make_stream();
  DeviceArray<Status> status_;
  Status seen_{};  ///< Equal to `status_` between calls.
  DeviceArray<float> rows_;
  DeviceArray<std::array<float, 4>> lookups_;
  DeviceArray<Sum> sums_;
  Store particles_;
  Store aside_;
  Store gauges_;
  std::vector<std::shared_ptr<Store>> copies_;
  DeviceArray<Batch> lists_;
  std::optional<CudaIndex> index_;
  Buffer<std::byte> scan_workspace_{*this};
  std::vector<std::pair<std::vector<Program::Step>, GraphExec>> graphs_;
};

}  // namespace

std::unique_ptr<Executor> make_cuda_executor(const Layout& layout,
                                             KernelTable<CudaKernel> kernels) {
  return std::make_unique<CudaExecutor>(layout, std::move(kernels));
}

std::size_t cuda_executor_bytes(const Layout& layout, std::size_t capacity) {
  return capacity * record_bytes(layout.fields) + list_batches(layout, capacity) * sizeof(Batch) +
         index_bytes(layout.grid, capacity) + layout.stage->bytes();
}

}  // namespace riada
