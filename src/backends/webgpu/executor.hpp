#pragma once

#include <memory>

#include "backends/webgpu/plan.hpp"

namespace riada {

std::unique_ptr<Executor> make_webgpu_executor(
    const Layout& layout, KernelTable<wgsl::Tracer> tracers = wgsl::engine_tracers());

std::size_t webgpu_executor_bytes(const Layout& layout, std::size_t capacity);

/// The fastest adapter. One that only imitates a GPU is usable if `software` allows it.
Device find_webgpu_device(bool software);

}  // namespace riada
