#include "backends/cuda/kernels.cuh"
#include "fountain.hpp"

namespace riada::fountain {

std::unique_ptr<Executor> on_cuda(const Layout& layout) {
  return make_cuda_executor(layout, kernels_of(Passes()));
}

}  // namespace riada::fountain
