#include "neighbors/cuda_index.cuh"
#include "neighbors/search.hpp"

namespace riada {
namespace {

template <class T>
DeviceArray<T> upload(const std::vector<T>& values, cudaStream_t stream) {
  DeviceArray<T> array = make_device_array<T>(values.size(), stream);
  copy_now(array.get(), values.data(), values.size(), stream);
  return array;
}

/// Counts one point's neighbours into `offsets`, or lists them from there if it has `indices`.
struct Lister {
  IndexView index;
  Search::Ball ball;
  const Vector* positions;
  const Ticks* ticks;
  const std::uint32_t* order;
  std::uint64_t* offsets;
  std::uint32_t* indices;

  __device__ void operator()(std::uint32_t sorted) const {
    const std::uint32_t i = order[sorted];
    std::uint64_t next = offsets[i];
    for_each_batch(index, ticks[i], [&](Batch batch) {
      while (batch.mask != 0) {
        const std::uint32_t j = order[batch.take()];
        if (j == i || !ball.holds(positions[i], positions[j])) continue;
        if (indices != nullptr) indices[next] = j;
        ++next;
      }
    });
    offsets[i] = next;
  }
};

}  // namespace

NeighborLists find_on_cuda(const Search& search, std::size_t free_bytes) {
  require_room_for_crowds(search, free_bytes);
  const auto count = static_cast<std::uint32_t>(search.ticks.size());
  const Stream owner = make_stream();
  cudaStream_t stream = owner.get();
  const auto size = upload(std::vector{count}, stream);
  const auto positions = upload(search.positions, stream);
  const auto ticks = upload(search.ticks, stream);
  const auto order = make_device_array<std::uint32_t>(count, stream);
  const auto offsets = make_device_array<std::uint64_t>(count, stream);
  const DeviceCount points{size.get(), count};

  CudaIndex index(search.grid, count, stream);
  index.build(
      points, [ticks = ticks.get()] __device__(std::uint32_t i) { return ticks[i]; },
      [order = order.get()] __device__(std::uint32_t i, std::uint32_t sorted) {
        order[sorted] = i;
      });
  Lister lister{index.view(), search.ball,   positions.get(), ticks.get(),
                order.get(),  offsets.get(), nullptr};
  launch_each(points, stream, lister);

  NeighborLists lists{std::vector<std::uint64_t>(count + 1), {}};
  copy_now(lists.offsets.data(), offsets.get(), count, stream);
  allot(lists, free_bytes);
  copy_now(offsets.get(), lists.offsets.data(), count, stream);
  const auto indices = make_device_array<std::uint32_t>(lists.indices.size(), stream);
  lister.indices = indices.get();
  launch_each(points, stream, lister);
  copy_now(lists.indices.data(), indices.get(), lists.indices.size(), stream);
  return lists;
}

}  // namespace riada
