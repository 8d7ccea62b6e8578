#pragma once

#include <array>
#include <string>
#include <string_view>

namespace riada {

/// A point or a direction. In 2D the third component is 0.
using Vector = std::array<double, 3>;

/// Where the work runs. One that is asked for by name and cannot run is an error.
enum class Backend { automatic, cpu, cuda, webgpu };

/// How neighbours are found: a direct grid over a known box, or a hash for any world.
enum class IndexKind { automatic, grid, hash };

constexpr std::string_view name_of(Backend backend) {
  constexpr std::array<std::string_view, 4> names{"auto", "cpu", "cuda", "webgpu"};
  return names.at(static_cast<std::size_t>(backend));
}

constexpr std::string_view name_of(IndexKind kind) {
  constexpr std::array<std::string_view, 3> names{"auto", "grid", "hash"};
  return names.at(static_cast<std::size_t>(kind));
}

/// What this machine offers for one back end.
struct Device {
  Backend backend = Backend::cpu;
  bool usable = false;
  std::string description;     ///< The hardware, or why it cannot be used.
  std::size_t free_bytes = 0;  ///< Memory that a run may take.
};

/// Looks at the hardware behind `backend`. `automatic` gives CUDA if it is usable, else WebGPU on a
/// real GPU, else the CPU.
Device find_device(Backend backend);

}  // namespace riada
