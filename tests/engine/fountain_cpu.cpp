#include "backends/cpu/kernels-inl.hpp"
#include "fountain.hpp"

namespace riada::fountain {

/// Only for the instruction set that every processor has, which the other tests seldom reach.
std::unique_ptr<Executor> on_cpu(const Layout& layout) {
  return make_cpu_executor(layout, 0, HWY_NAMESPACE::kernels_of(Passes()));
}

}  // namespace riada::fountain
