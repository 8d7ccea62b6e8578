#include "backends/backends.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/info.h>

#include "backends/cpu/executor.hpp"
#include "backends/cuda/device.hpp"
#include "backends/cuda/executor.hpp"
#include "backends/webgpu/executor.hpp"
#include "neighbors/host_memory.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr bool with_cuda = RIADA_WITH_CUDA;
constexpr bool with_webgpu = RIADA_WITH_WEBGPU;

Device find_cpu() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const std::int64_t best = targets & -targets;
  return {Backend::cpu, true,
          fmt::format("{} cores, {}", tbb::info::default_concurrency(),
                      best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best)),
          free_host_bytes()};
}

}  // namespace

Device find_device(Backend backend) {
  const bool any = backend == Backend::automatic;
  Device gpu{backend, false,
             fmt::format("this program was built without {}",
                         backend == Backend::cuda ? "CUDA" : "wgpu-native")};
  if constexpr (with_cuda) {
    if (any || backend == Backend::cuda) gpu = find_cuda_device();
  }
  if constexpr (with_webgpu) {
    if (any ? !gpu.usable : backend == Backend::webgpu) gpu = find_webgpu_device(!any);
  }
  return backend == Backend::cpu || (any && !gpu.usable) ? find_cpu() : gpu;
}

Device claim_device(Backend backend, Team& team) {
  if (!team.several()) return find_device(backend);
  if (backend == Backend::webgpu)
    throw InputError("the webgpu back end cannot run on several ranks; use cuda or cpu");
  std::size_t gpu = 0;
  if constexpr (with_cuda) {
    if (backend != Backend::cpu) gpu = choose_cuda_device(team.seat().local_rank);
  }
  Device device = find_device(backend == Backend::cpu ? backend : Backend::cuda);
  if (backend == Backend::automatic && !device.usable) device = find_cpu();

  const bool on_cpu = device.backend == Backend::cpu;
  if (team.any(on_cpu) && team.any(!on_cpu)) {
    throw InputError(
        "some ranks have a GPU and some have none; give each one, or add --backend cpu");
  }
  const std::vector<std::size_t> gpus = team.join(std::vector{gpu});
  device.free_bytes /= on_cpu ? team.seat().local_ranks : std::ranges::count(gpus, gpu);
  return device;
}

std::unique_ptr<Executor> make_executor(Backend backend, const Layout& layout, int threads) {
  if constexpr (with_cuda) {
    if (backend == Backend::cuda) return make_cuda_executor(layout);
  }
  if constexpr (with_webgpu) {
    if (backend == Backend::webgpu) return make_webgpu_executor(layout);
  }
  return make_cpu_executor(layout, threads);
}

std::size_t executor_bytes(Backend backend, const Layout& layout, std::size_t capacity) {
  if constexpr (with_cuda) {
    if (backend == Backend::cuda) return cuda_executor_bytes(layout, capacity);
  }
  if constexpr (with_webgpu) {
    if (backend == Backend::webgpu) return webgpu_executor_bytes(layout, capacity);
  }
  return cpu_executor_bytes(layout, capacity);
}

}  // namespace riada
