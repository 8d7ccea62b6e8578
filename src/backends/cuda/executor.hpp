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

/// Makes this thread use the n-th GPU, counting on from the first after the last. Gives a number
/// that tells it from the GPUs of all machines, or 0 if there is none.
std::size_t choose_cuda_device(int nth);

/// The chosen GPU, or else the first, if it can run this build's code.
Device find_cuda_device();

}  // namespace riada
