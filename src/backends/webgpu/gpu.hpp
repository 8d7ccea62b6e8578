#pragma once

#include <webgpu.h>

#include <mutex>

#include "backends/webgpu/plan.hpp"
#include "neighbors/owned.hpp"

// The little of WebGPU that a player needs, on wgpu-native.
namespace riada::wgsl {

using Buffer = Owned<WGPUBuffer, wgpuBufferRelease>;
using Buffers = std::map<std::string, Buffer>;

/// The fastest one of this machine. Throws RunError if there is none.
struct Adapter {
  Adapter();

  /// A process keeps one, because NVIDIA's driver can be loaded only so many times.
  static const Adapter& shared();

  Owned<WGPUInstance, wgpuInstanceRelease> instance;
  Owned<WGPUAdapter, wgpuAdapterRelease> handle;
  WGPULimits limits{};
  std::string name;
  bool software = false;

  [[nodiscard]] std::size_t largest_buffer() const {
    return std::min(limits.maxStorageBufferBindingSize, limits.maxBufferSize);
  }
};

/// A kernel that is compiled and bound to its buffers.
struct Dispatch {
  WGPUComputePipeline pipeline;  ///< The Gpu owns it.
  Owned<WGPUBindGroup, wgpuBindGroupRelease> bindings;
  std::array<std::uint32_t, 2> groups;
};

/// Every call throws RunError if the device has reported a fault.
class Gpu {
 public:
  Gpu();

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }

  /// Zeroed.
  Buffer allocate(std::size_t bytes,
                  WGPUBufferUsage usage = WGPUBufferUsage_Storage | WGPUBufferUsage_Uniform |
                                          WGPUBufferUsage_CopySrc | WGPUBufferUsage_CopyDst);
  Dispatch compile(const Kernel& kernel, const Buffers& buffers);
  void submit(std::span<const Dispatch* const> dispatches);
  void write(const Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes);

  /// Starts a copy that `fetch` can later bring to the host, on any thread.
  Buffer snapshot(const Buffer& buffer, std::size_t offset, std::size_t bytes);
  void fetch(const Buffer& snapshot, std::span<std::byte> bytes);

 private:
  struct Compiled {
    Owned<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease> slots;
    Owned<WGPUComputePipeline, wgpuComputePipelineRelease> pipeline;
  };

  Compiled build(const Kernel& kernel);
  template <class Record>
  void encode(const Record& record);
  void check();

  const Adapter& adapter_ = Adapter::shared();
  std::mutex fault_lock_;
  std::string fault_;
  Owned<WGPUDevice, wgpuDeviceRelease> device_;
  Owned<WGPUQueue, wgpuQueueRelease> queue_;
  std::map<std::string, Compiled> compiled_;  ///< By their code.
  std::array<Buffer, 2> anchors_;
};

}  // namespace riada::wgsl
