#pragma once

#include "backends/cluster/chores.hpp"

namespace riada {

/// What a native executor lends, so that it can be one rank of several. Its work is done in the
/// order of the calls, and may go on after they return, but for those that wait.
class Workbench {
 public:
  Workbench() = default;
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  virtual ~Workbench() = default;

  [[nodiscard]] virtual bool on_gpu() const = 0;

  /// Beside the particles, or else on the host, where a copy from there is fastest.
  virtual std::shared_ptr<void> allocate(std::size_t bytes, bool on_host) = 0;

  /// In any direction. It waits.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  virtual void each(std::uint32_t items, const Chore& chore) = 0;

  /// Writes to each of `size` sums the total of the counts before it.
  virtual void sum_counts(const std::uint32_t* counts, std::uint32_t* sums, std::size_t size) = 0;

  virtual Columns columns() = 0;
  virtual Sum* sums() = 0;

  /// Sets how many places are in use, within the capacity.
  virtual void recount(std::uint32_t count) = 0;

  /// Any other grid. A sort must follow.
  virtual void reindex(const Grid& grid) = 0;

  /// Moves nothing, and waits.
  virtual void sort(const Roster& roster) = 0;

  /// Begins a step that is a pass. A range of members must start at a multiple of `granule`.
  virtual void launch(const Program::Step& step, const Portion& portion) = 0;
  static constexpr std::uint32_t granule = 256;

  /// Due after a step that changes the globals or the tally, before those are read or written.
  virtual void wait() = 0;
};

/// Memory of a workbench that grows as it is asked to.
template <class Value>
class Buffer {
 public:
  explicit Buffer(Workbench& bench, bool on_host = false) : bench_(&bench), on_host_(on_host) {}

  /// Its first `kept` values stay.
  Value* room_for(std::size_t size, std::size_t kept = 0) {
    if (size <= capacity_ && memory_) return data();
    capacity_ = size + size / 4 + 16;
    std::shared_ptr<void> larger = bench_->allocate(bytes(), on_host_);
    bench_->copy(larger.get(), memory_.get(), kept * sizeof(Value));
    memory_ = std::move(larger);
    return data();
  }

  Value* write(std::span<const Value> values) {
    bench_->copy(room_for(values.size()), values.data(), values.size_bytes());
    return data();
  }

  [[nodiscard]] std::vector<Value> read(std::size_t size) const {
    std::vector<Value> values(size);
    bench_->copy(values.data(), data(), size * sizeof(Value));
    return values;
  }

  void release() { *this = Buffer(*bench_, on_host_); }

  [[nodiscard]] Value* data() const { return static_cast<Value*>(memory_.get()); }
  [[nodiscard]] std::size_t bytes() const { return capacity_ * sizeof(Value); }

 private:
  Workbench* bench_;
  bool on_host_;
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace riada
