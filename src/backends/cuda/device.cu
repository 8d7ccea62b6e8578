#include "backends/cuda/device.hpp"
#include "neighbors/cuda_support.cuh"

namespace riada {
namespace {

/// It fails to load if the build was for another GPU.
__global__ void empty_kernel() {}

}  // namespace

std::size_t choose_cuda_device(int nth) {
  int count = 0;
  cudaDeviceProp properties{};
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0 ||
      cudaSetDevice(nth % count) != cudaSuccess ||
      cudaGetDeviceProperties(&properties, nth % count) != cudaSuccess) {
    return 0;
  }
  return std::hash<std::string_view>()({properties.uuid.bytes, sizeof properties.uuid.bytes});
}

Device find_cuda_device() {
  Device device{.backend = Backend::cuda};
  int driver = 0;
  cudaFuncAttributes attributes{};
  cudaDeviceProp properties{};
  std::size_t total = 0;
  try {
    check(cudaDriverGetVersion(&driver));
    if (driver == 0) throw RunError("no NVIDIA driver is installed");
    check(cudaGetDeviceProperties(&properties, current_device()));
    check(cudaFuncGetAttributes(&attributes, empty_kernel));
    check(cudaMemGetInfo(&device.free_bytes, &total));
    device.usable = true;
    device.description = properties.name;
  } catch (const RunError& error) {
    device.description = error.what();
  }
  return device;
}

}  // namespace riada
