#pragma once

#include <memory>

#include "neighbors/cpu_index.hpp"
#include "program/storage.hpp"

namespace riada {

/// A run of particles that one thread takes at a time, with their lists end to end.
struct Chunk {
  static constexpr std::uint32_t size = 256;

  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::array<std::uint32_t, size + 1> offsets{};
  Candidates neighbors;
  std::array<std::uint32_t, most_globals> maxima{};  ///< The bits of what it raises each word to.
};

/// Only a pass over particles takes a chunk.
using CpuKernel = void (*)(const PassData& data, Chunk* chunk);

/// The engine's passes, for the best instruction set of this processor.
KernelTable<CpuKernel> engine_cpu_kernels();

/// With 0 `threads` it takes every core.
std::unique_ptr<Executor> make_cpu_executor(const Layout& layout, int threads,
                                            KernelTable<CpuKernel> kernels = engine_cpu_kernels());

std::size_t cpu_executor_bytes(const Layout& layout, std::size_t capacity);

}  // namespace riada
