#include "backends/webgpu/plan.hpp"
#include "solvers/passes.hpp"

namespace riada::wgsl {

KernelTable<Tracer> engine_tracers() { return tracers_of(EnginePasses()); }

}  // namespace riada::wgsl
