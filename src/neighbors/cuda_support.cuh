#pragma once

#include <cuda_runtime.h>

#include <string>

#include "neighbors/owned.hpp"
#include "riada/error.hpp"

namespace riada {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw RunError(std::string("CUDA: ") + cudaGetErrorString(status));
}

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device));
  return device;
}

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;

/// A stream that does not wait for those of other threads.
inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

template <class T>
using DeviceArray = Owned<T*, cudaFree>;

/// Device memory, zeroed in the order of `stream`.
template <class T>
DeviceArray<T> make_device_array(std::size_t count, cudaStream_t stream) {
  T* data = nullptr;
  const std::size_t bytes = std::max<std::size_t>(count, 1) * sizeof(T);
  check(cudaMalloc(&data, bytes));
  DeviceArray<T> array(data);
  check(cudaMemsetAsync(data, 0, bytes, stream));
  return array;
}

/// Copies in any direction, after all earlier work of `stream`, and waits for it.
template <class T>
void copy_now(T* to, const T* from, std::size_t count, cudaStream_t stream) {
  if (count > 0) check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
}

inline unsigned blocks_for(std::size_t items, unsigned threads) {
  return static_cast<unsigned>(items / threads + 1);
}

/// How many items a launch works on: a number on the device, and a bound that the host knows.
struct DeviceCount {
  const std::uint32_t* count;
  std::size_t capacity;
};

template <class Body>
__global__ void each_kernel(const std::uint32_t* count, const __grid_constant__ Body body) {
  const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < *count) body(i);
}

/// Runs `body(i)` on the device for each item.
template <class Body>
void launch_each(DeviceCount items, cudaStream_t stream, const Body& body) {
  constexpr unsigned threads = 256;
  each_kernel<<<blocks_for(items.capacity, threads), threads, 0, stream>>>(items.count, body);
  check(cudaGetLastError());
}

}  // namespace riada
