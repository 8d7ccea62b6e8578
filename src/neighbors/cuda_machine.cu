#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <map>
#include <mutex>

#include "neighbors/cuda_lists.cuh"
#include "neighbors/machine.hpp"

namespace riada {
namespace {

/// A fuller bin stays in the order of arrival, since ordering it takes the square of its size.
constexpr std::uint32_t most_ordered = 1024;

struct DevicePool {
  cudaMemPool_t pool = nullptr;
  std::size_t device_bytes = 0;
};

/// Memory from the driver costs more than a search, so up to a 16th of a device's is kept for the
/// next index. The device's default pool is the caller's, and is left alone.
DevicePool pool_of_current_device() {
  static std::mutex mutex;
  static std::map<int, DevicePool> pools;
  const int device = current_device();
  const std::lock_guard lock(mutex);
  if (pools.contains(device)) return pools[device];
  DevicePool made;
  std::size_t free = 0;
  check(cudaMemGetInfo(&free, &made.device_bytes));
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&made.pool, &properties));
  std::uint64_t kept = made.device_bytes / 16;
  check(cudaMemPoolSetAttribute(made.pool, cudaMemPoolAttrReleaseThreshold, &kept));
  return pools[device] = made;
}

struct ExtentOf {
  Points points;
  RIADA_SHARED Extent operator()(std::uint32_t i) const { return Extent::of(points, i); }
};

template <class Body>
__global__ void range_kernel(std::size_t count, const __grid_constant__ Body body) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

class CudaMachine : public Machine {
 public:
  explicit CudaMachine(cudaStream_t stream) : stream_(stream) {}

  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_.pool, stream_);
    if (status != cudaSuccess) cudaGetLastError();  // Or the next launch would get the blame.
    check(status);
    return memory;
  }

  void release(void* memory) noexcept override { cudaFreeAsync(memory, stream_); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
  }

  void clear(void* memory, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, stream_));
  }

  void wait() override { check(cudaStreamSynchronize(stream_)); }

  /// Not only what is free: the caller's allocator may hold the rest in reserve.
  std::size_t most_bytes() override { return pool_.device_bytes; }

  void require_own(const void* memory, std::string_view name) override {
    if (memory == nullptr) return;
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, memory));
    if (attributes.type != cudaMemoryTypeUnregistered) return;
    throw InputError("a search on CUDA got host memory for " + std::string(name) +
                     "; pass memory of the device");
  }

  void use_stream(cudaStream_t stream) override {
    if (stream == stream_) return;
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    const Owned<cudaEvent_t, cudaEventDestroy> owner(event);
    check(cudaEventRecord(event, stream_));
    check(cudaStreamWaitEvent(stream, event));
    stream_ = stream;
  }

  Extent measure(const Points& points) override {
    const auto each = thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0),
                                                      ExtentOf{points});
    Extent* const sum = extent_.room_for(1);
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceReduce::Reduce(workspace, bytes, each, sum, static_cast<int>(points.count),
                                       std::plus<Extent>(), Extent(), stream_);
    });
    return to_host(*this, sum, 1)[0];
  }

  void sort(const SpotSort& job) override {
    const std::size_t count = job.points.count;
    const CountingSort sort{job.chart.grid,           bin_counts_.room_for(job.bins()), job.starts,
                            entries_.room_for(count), members_.room_for(count),         nullptr};
    clear(sort.counts, job.bins() * sizeof(std::uint32_t));
    launch(count, [=] __device__(std::size_t i) { sort.count(i, job.bin_of(job.spot_of(i)), 0); });
    scan(sort.counts, sort.starts, job.bins());
    launch(count, [=] __device__(std::size_t i) { sort.gather(i); });
    // In the order of the gathered points, only the reading of each is scattered.
    launch(count, [=] __device__(std::size_t gathered) {
      const Spot spot = job.spot_of(sort.members[gathered]);
      const std::uint32_t bin = job.bin_of(spot);
      const bool ordered = sort.starts[bin + 1] - sort.starts[bin] <= most_ordered;
      const std::size_t rank = ordered ? sort.position_of(spot.id, bin) : gathered;
      job.spots[rank] = spot;
      job.ids[rank] = spot.id;
    });
  }

  void count(const Search& search, std::uint32_t* counts, std::int64_t most,
             bool to_fill) override {
    const std::size_t askers = search.queries.count;
    KeptBatches kept{};
    if (to_fill) kept = {batches_.room_for(KeptBatches::size_for(askers)), used_.room_for(askers)};
    clear(spent_.room_for(1), sizeof(unsigned long long));
    count_kernel<<<blocks_for(askers, list_threads), list_threads, 0, stream_>>>(
        search, counts, kept, spent_.data(), most);
    check(cudaGetLastError());
  }

  void sum(const std::uint32_t* counts, std::int64_t* offsets, std::size_t size) override {
    scan(counts, offsets, size);
  }

  void fill(const Search& search, const std::int64_t* offsets, std::int32_t* indices) override {
    fill_kernel<<<blocks_for(search.queries.count, list_threads), list_threads, 0, stream_>>>(
        search, offsets, {batches_.data(), used_.data()}, indices);
    check(cudaGetLastError());
  }

  void describe(const Description& job) override {
    constexpr int team = 16;  // Of threads for one list.
    launch(team * job.search.queries.count,
           [job] __device__(std::size_t i) { job.describe(i / team, i % team, team); });
  }

 private:
  template <class Body>
  void launch(std::size_t count, const Body& body) {
    range_kernel<<<blocks_for(count, 256), 256, 0, stream_>>>(count, body);
    check(cudaGetLastError());
  }

  /// CUB first tells how much workspace it needs.
  template <class Call>
  void with_workspace(const Call& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    check(call(workspace_.room_for(bytes), bytes));
  }

  template <class Sum>
  void scan(const std::uint32_t* counts, Sum* sums, std::size_t size) {
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveScan(workspace, bytes, counts, sums, std::plus<Sum>(),
                                            Sum{0}, static_cast<std::uint32_t>(size), stream_);
    });
  }

  DevicePool pool_ = pool_of_current_device();
  cudaStream_t stream_;
  Buffer<std::byte> workspace_{*this};
  Buffer<std::uint32_t> bin_counts_{*this, table_growth};
  Buffer<CountingSort::Entry> entries_{*this};
  Buffer<std::uint32_t> members_{*this};
  Buffer<Extent> extent_{*this};
  Buffer<unsigned long long> spent_{*this};
  Buffer<Batch> batches_{*this};
  Buffer<std::uint8_t> used_{*this};
};

}  // namespace

std::unique_ptr<Machine> make_cuda_machine(CUstream_st* stream) {
  return std::make_unique<CudaMachine>(stream);
}

}  // namespace riada
