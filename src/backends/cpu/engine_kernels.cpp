#include "backends/cpu/executor.hpp"
#include "solvers/passes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/engine_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels-inl.hpp"

namespace riada::HWY_NAMESPACE {
void list_kernels(KernelTable<CpuKernel>& table) { table = kernels_of(EnginePasses()); }
}  // namespace riada::HWY_NAMESPACE

#if HWY_ONCE
namespace riada {

HWY_EXPORT(list_kernels);

KernelTable<CpuKernel> engine_cpu_kernels() {
  KernelTable<CpuKernel> table;
  HWY_DYNAMIC_DISPATCH(list_kernels)(table);
  return table;
}

}  // namespace riada
#endif
