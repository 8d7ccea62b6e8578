#include <cub/device/device_scan.cuh>

#include "neighbors/cuda_index.cuh"

namespace riada {

CudaIndex::CudaIndex(const Grid& grid, std::size_t capacity, cudaStream_t stream)
    : grid_(grid),
      stream_(stream),
      counts_(make_device_array<std::uint32_t>(grid.bins() + 1, stream)),
      starts_(make_device_array<std::uint32_t>(grid.bins() + 1, stream)),
      entries_(make_device_array<CountingSort::Entry>(capacity, stream)),
      members_(make_device_array<std::uint32_t>(capacity, stream)),
      codes_(make_device_array<std::uint32_t>(capacity + code_padding, stream)) {
  sum_counts();
  workspace_ = make_device_array<std::byte>(workspace_bytes_, stream);
}

void CudaIndex::sum_counts() {
  check(cub::DeviceScan::ExclusiveSum(workspace_.get(), workspace_bytes_, counts_.get(),
                                      starts_.get(), static_cast<int>(grid_.bins() + 1), stream_));
}

}  // namespace riada
