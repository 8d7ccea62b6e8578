#pragma once

#include "solvers/classic/passes.hpp"
#include "solvers/contacts.hpp"
#include "solvers/emitters.hpp"
#include "solvers/gauge.hpp"
#include "solvers/wcsph/passes.hpp"

namespace riada {

/// Every back end is compiled for these passes.
using EnginePasses = PassList<PlanStep, BeginStep, EndStep, Emit, ReadGauge,                      //
                              PlanSolids, MoveSolids, CountContacts, SumContacts, ApplyContacts,  //
                              classic::Derive, classic::SumDensity, classic::SumForces,
                              classic::Integrate, classic::PlainIntegrate, classic::Report,  //
                              wcsph::Derive, wcsph::Momentum, wcsph::PlainMomentum,
                              wcsph::PlainContinuity, wcsph::Continuity, wcsph::Report>;

}  // namespace riada
