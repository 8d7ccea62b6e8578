#pragma once

#include <memory>

#include "cluster/team.hpp"
#include "program/executor.hpp"

namespace riada {

/// As `find_device`, but of several ranks each takes a GPU in turn, never by WebGPU, and gets its
/// share of the memory. Throws InputError.
Device claim_device(Backend backend, Team& team);

/// The backend must be a usable one, and not `automatic`. `threads` is for the CPU.
std::unique_ptr<Executor> make_executor(Backend backend, const Layout& layout, int threads);

/// The memory that such an executor will take for `capacity` particles.
std::size_t executor_bytes(Backend backend, const Layout& layout, std::size_t capacity);

}  // namespace riada
