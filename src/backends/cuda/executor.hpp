#pragma once

#include <memory>

#include "program/storage.hpp"

namespace riada {

/// A __global__ function that takes the arguments of `pass_kernel`.
using CudaKernel = const void*;

KernelTable<CudaKernel> engine_cuda_kernels();

std::unique_ptr<Executor> make_cuda_executor(
    const Layout& layout, KernelTable<CudaKernel> kernels = engine_cuda_kernels());

std::size_t cuda_executor_bytes(const Layout& layout, std::size_t capacity);

}  // namespace riada
