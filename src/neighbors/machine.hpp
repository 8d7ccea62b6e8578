#pragma once

#include "neighbors/search.hpp"

namespace riada {

/// The memory and the processor of a search: the host's, or a GPU's in the order of a stream.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  /// In any direction.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  virtual void wait() {}
  /// Results larger than this cannot fit.
  virtual std::size_t most_bytes() = 0;
  /// Throws InputError for a pointer to memory that this machine cannot use.
  virtual void require_own(const void* /*memory*/, std::string_view /*name*/) {}
  virtual void use_stream(CUstream_st* /*stream*/) {}

  virtual Extent measure(const Points& points) = 0;
  virtual void sort(const SpotSort& job) = 0;
  /// Once the counts add up to more than `most`, the rest may be 0. With `to_fill`, it keeps what
  /// `fill` needs.
  virtual void count(const Search& search, std::uint32_t* counts, std::int64_t most,
                     bool to_fill) = 0;
  virtual void sum(const std::uint32_t* counts, std::int64_t* offsets, std::size_t size) = 0;
  virtual void fill(const Search& search, const std::int64_t* offsets, std::int32_t* indices) = 0;
  virtual void describe(const Description& job) = 0;

  std::size_t held_bytes = 0;  ///< In buffers.
};

std::unique_ptr<Machine> make_cpu_machine(const NeighborOptions& options);
std::unique_ptr<Machine> make_cuda_machine(CUstream_st* stream);

/// Throws InputError for a back end that has no search.
std::unique_ptr<Machine> make_machine(const NeighborOptions& options);

constexpr double table_growth = 2;  ///< A cloud's box swells faster than its count.

/// A machine's memory, which only grows.
template <class T>
class Buffer {
 public:
  /// When it must grow, it takes `growth` times what is asked for.
  explicit Buffer(Machine& machine, double growth = 1.125) : machine_(machine), growth_(growth) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { release(); }

  /// What it held may be lost.
  T* room_for(std::size_t count) {
    if (data_ != nullptr && count * sizeof(T) <= bytes_) return data_;
    release();
    const auto bytes =
        static_cast<std::size_t>(static_cast<double>(count) * growth_ + 1) * sizeof(T);
    data_ = static_cast<T*>(machine_.allocate(bytes));
    bytes_ = bytes;
    machine_.held_bytes += bytes_;
    return data_;
  }

  T* copy_of(const T* values, std::size_t count) {
    machine_.copy(room_for(count), values, count * sizeof(T));
    return data_;
  }

  [[nodiscard]] T* data() const { return data_; }

 private:
  void release() {
    if (data_ != nullptr) machine_.release(data_);
    machine_.held_bytes -= bytes_;
    data_ = nullptr;
    bytes_ = 0;
  }

  Machine& machine_;
  double growth_;
  T* data_ = nullptr;
  std::size_t bytes_ = 0;
};

template <class T>
std::vector<T> to_host(Machine& machine, const T* values, std::size_t count) {
  std::vector<T> copy(count);
  machine.copy(copy.data(), values, count * sizeof(T));
  machine.wait();
  return copy;
}

/// A copy of some points in a machine's memory.
class PointBuffer {
 public:
  explicit PointBuffer(Machine& machine) : coordinates_(machine), batch_(machine) {}

  Points copy_of(Points points) {
    points.coordinates =
        coordinates_.copy_of(static_cast<const std::byte*>(points.coordinates), points.bytes());
    if (points.batch != nullptr) points.batch = batch_.copy_of(points.batch, points.count);
    return points;
  }

 private:
  Buffer<std::byte> coordinates_;
  Buffer<std::int32_t> batch_;
};

}  // namespace riada
