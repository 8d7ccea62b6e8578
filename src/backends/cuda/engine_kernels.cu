#include "backends/cuda/kernels.cuh"
#include "solvers/passes.hpp"

namespace riada {

KernelTable<CudaKernel> engine_cuda_kernels() { return kernels_of(EnginePasses()); }

}  // namespace riada
