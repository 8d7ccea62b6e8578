#pragma once

#include "solvers/classic/passes.hpp"
#include "solvers/gauge.hpp"
#include "solvers/wcsph/passes.hpp"

namespace riada {

/// Every back end is compiled for these passes.
using EnginePasses = PassList<PlanStep, EndStep, ReadGauge,  //
                              classic::Derive, classic::SumDensity, classic::SumForces,
                              classic::Integrate, classic::Report,  //
                              wcsph::Derive, wcsph::Momentum, wcsph::Continuity, wcsph::Report>;

}  // namespace riada
