#include "backends/webgpu/gpu.hpp"

#include <wgpu.h>

#include <atomic>
#include <chrono>
#include <cstring>

#include "riada/error.hpp"

namespace riada::wgsl {
namespace {

const WGPUBufferUsage readable = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst;

WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }
std::string text_of(WGPUStringView view) {
  return view.data == nullptr ? "" : std::string(view.data, view.length);
}

/// wgpu-native answers a request before it returns.
template <class Info, class Handle>
Handle request(std::string_view what, const auto& ask) {
  std::pair<Handle, std::string> answer{};
  Info info{};
  info.mode = WGPUCallbackMode_AllowSpontaneous;
  info.callback = [](auto, Handle handle, WGPUStringView message, void* into, void*) {
    *static_cast<decltype(answer)*>(into) = {handle, text_of(message)};
  };
  info.userdata1 = &answer;
  ask(info);
  if (answer.first == nullptr) throw RunError(what.empty() ? answer.second : std::string(what));
  return answer.first;
}

}  // namespace

Adapter::Adapter() {
  // Mesa's layer for choosing a device prints errors where there is no display.
  [[maybe_unused]] static const int quiet = setenv("NODEVICE_SELECT", "1", 0);
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  extras.backends = WGPUInstanceBackend_Primary;
  extras.flags = WGPUInstanceFlag_DiscardHalLabels;
  WGPUInstanceDescriptor descriptor{};
  descriptor.nextInChain = &extras.chain;
  instance.reset(wgpuCreateInstance(&descriptor));

  WGPURequestAdapterOptions options{};
  options.featureLevel = WGPUFeatureLevel_Core;
  options.powerPreference = WGPUPowerPreference_HighPerformance;
  handle.reset(request<WGPURequestAdapterCallbackInfo, WGPUAdapter>(
      "no GPU with a Vulkan driver was found",
      [&](auto info) { wgpuInstanceRequestAdapter(instance.get(), &options, info); }));
  wgpuAdapterGetLimits(handle.get(), &limits);
  WGPUAdapterInfo info{};
  wgpuAdapterGetInfo(handle.get(), &info);
  name = text_of(info.device);
  software = info.adapterType == WGPUAdapterType_CPU;
  wgpuAdapterInfoFreeMembers(info);
}

const Adapter& Adapter::shared() {
  static const Adapter& adapter = *new Adapter;  // Never freed: drivers may be gone by then.
  return adapter;
}

Gpu::Gpu() {
  WGPUDeviceDescriptor descriptor{};
  descriptor.requiredLimits = &adapter_.limits;
  descriptor.uncapturedErrorCallbackInfo.userdata1 = this;
  descriptor.uncapturedErrorCallbackInfo.callback = [](const WGPUDevice*, WGPUErrorType,
                                                       WGPUStringView message, void* self, void*) {
    Gpu& gpu = *static_cast<Gpu*>(self);
    const std::scoped_lock lock(gpu.fault_lock_);
    if (gpu.fault_.empty()) gpu.fault_ = text_of(message);
  };
  device_.reset(request<WGPURequestDeviceCallbackInfo, WGPUDevice>(
      "", [&](auto info) { wgpuAdapterRequestDevice(adapter_.handle.get(), &descriptor, info); }));
  queue_.reset(wgpuDeviceGetQueue(device_.get()));
  // wgpu gives a pool back to the driver with its last buffer, and getting it again takes long.
  anchors_ = {allocate(4, readable),
              allocate(4, WGPUBufferUsage_MapWrite | WGPUBufferUsage_CopySrc)};
}

void Gpu::check() {
  const std::scoped_lock lock(fault_lock_);
  if (!fault_.empty()) throw RunError("WebGPU: " + fault_);
}

Buffer Gpu::allocate(std::size_t bytes, WGPUBufferUsage usage) {
  WGPUBufferDescriptor descriptor{};
  descriptor.usage = usage;
  descriptor.size = bytes;
  Buffer buffer(wgpuDeviceCreateBuffer(device_.get(), &descriptor));
  check();
  return buffer;
}

Gpu::Compiled Gpu::build(const Kernel& kernel) {
  std::vector<WGPUBindGroupLayoutEntry> slots(kernel.bindings.size());
  for (std::uint32_t k = 0; k < slots.size(); ++k) {
    const std::string& type = kernel.bindings[k].type;
    slots[k].binding = k;
    slots[k].visibility = WGPUShaderStage_Compute;
    slots[k].buffer.type = type == "uniform"   ? WGPUBufferBindingType_Uniform
                           : type == "storage" ? WGPUBufferBindingType_Storage
                                               : WGPUBufferBindingType_ReadOnlyStorage;
  }
  Compiled compiled;
  const WGPUBindGroupLayoutDescriptor slots_descriptor{nullptr, {}, slots.size(), slots.data()};
  WGPUBindGroupLayout group = wgpuDeviceCreateBindGroupLayout(device_.get(), &slots_descriptor);
  compiled.slots.reset(group);
  const WGPUPipelineLayoutDescriptor layout_descriptor{nullptr, {}, 1, &group};
  const Owned<WGPUPipelineLayout, wgpuPipelineLayoutRelease> layout(
      wgpuDeviceCreatePipelineLayout(device_.get(), &layout_descriptor));

  const WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, view_of(kernel.code)};
  const WGPUShaderModuleDescriptor module_descriptor{&source.chain, view_of(kernel.name)};
  const Owned<WGPUShaderModule, wgpuShaderModuleRelease> module(
      wgpuDeviceCreateShaderModule(device_.get(), &module_descriptor));
  check();

  const WGPUComputePipelineDescriptor pipeline{
      nullptr,
      view_of(kernel.name),
      layout.get(),
      {nullptr, module.get(), view_of("main"), 0, nullptr}};
  compiled.pipeline.reset(wgpuDeviceCreateComputePipeline(device_.get(), &pipeline));
  check();
  return compiled;
}

Dispatch Gpu::compile(const Kernel& kernel, const Buffers& buffers) {
  Compiled& compiled = compiled_[kernel.code];
  if (!compiled.pipeline) compiled = build(kernel);
  std::vector<WGPUBindGroupEntry> entries(kernel.bindings.size());
  for (std::uint32_t k = 0; k < entries.size(); ++k) {
    entries[k] = {nullptr, k,      buffers.at(kernel.bindings[k].buffer).get(), 0, WGPU_WHOLE_SIZE,
                  nullptr, nullptr};
  }
  const WGPUBindGroupDescriptor bindings{
      nullptr, {}, compiled.slots.get(), entries.size(), entries.data()};
  Dispatch dispatch{compiled.pipeline.get(), {}, kernel.groups};
  dispatch.bindings.reset(wgpuDeviceCreateBindGroup(device_.get(), &bindings));
  check();
  return dispatch;
}

template <class Record>
void Gpu::encode(const Record& record) {
  const Owned<WGPUCommandEncoder, wgpuCommandEncoderRelease> encoder(
      wgpuDeviceCreateCommandEncoder(device_.get(), nullptr));
  record(encoder.get());
  WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder.get(), nullptr);
  const Owned<WGPUCommandBuffer, wgpuCommandBufferRelease> owner(commands);
  check();  // wgpu-native ends the process if it is given faulty commands.
  wgpuQueueSubmit(queue_.get(), 1, &commands);
}

void Gpu::submit(std::span<const Dispatch* const> dispatches) {
  encode([&](WGPUCommandEncoder encoder) {
    const Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease> pass(
        wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    for (const Dispatch* dispatch : dispatches) {
      wgpuComputePassEncoderSetPipeline(pass.get(), dispatch->pipeline);
      wgpuComputePassEncoderSetBindGroup(pass.get(), 0, dispatch->bindings.get(), 0, nullptr);
      wgpuComputePassEncoderDispatchWorkgroups(pass.get(), dispatch->groups[0], dispatch->groups[1],
                                               1);
    }
    wgpuComputePassEncoderEnd(pass.get());
  });
}

void Gpu::write(const Buffer& buffer, std::size_t offset, std::span<const std::byte> bytes) {
  if (!bytes.empty())
    wgpuQueueWriteBuffer(queue_.get(), buffer.get(), offset, bytes.data(), bytes.size());
  check();
}

Buffer Gpu::snapshot(const Buffer& buffer, std::size_t offset, std::size_t bytes) {
  Buffer copy = allocate(bytes, readable);
  encode([&](WGPUCommandEncoder encoder) {
    wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer.get(), offset, copy.get(), 0, bytes);
  });
  return copy;
}

void Gpu::fetch(const Buffer& snapshot, std::span<std::byte> bytes) {
  if (bytes.empty()) return;
  std::atomic<int> status = 0;
  const auto mapped = [](WGPUMapAsyncStatus result, WGPUStringView, void* into, void*) {
    *static_cast<std::atomic<int>*>(into) = result;
  };
  wgpuBufferMapAsync(snapshot.get(), WGPUMapMode_Read, 0, bytes.size(),
                     {nullptr, WGPUCallbackMode_AllowSpontaneous, mapped, &status, nullptr});
  // Waking from a wait takes longer than a small run's step, so the first moments are spent asking.
  const auto patience =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(adapter_.software ? 0 : 20);
  while (status == 0)
    wgpuDevicePoll(device_.get(), std::chrono::steady_clock::now() > patience ? 1 : 0, nullptr);
  check();
  if (status != WGPUMapAsyncStatus_Success) throw RunError("WebGPU: the device was lost");
  std::memcpy(bytes.data(), wgpuBufferGetConstMappedRange(snapshot.get(), 0, bytes.size()),
              bytes.size());
}

}  // namespace riada::wgsl
