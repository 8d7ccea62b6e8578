#pragma once

#include <memory>

#include "program/executor.hpp"

namespace riada {

/// The backend must be a usable one, and not `automatic`. `threads` is for the CPU.
std::unique_ptr<Executor> make_executor(Backend backend, const Layout& layout, int threads);

/// The memory that such an executor will take for `capacity` particles.
std::size_t executor_bytes(Backend backend, const Layout& layout, std::size_t capacity);

}  // namespace riada
