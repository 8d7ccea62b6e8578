#pragma once

#include "solvers/classic/passes.hpp"
#include "solvers/contacts.hpp"
#include "solvers/dfsph/passes.hpp"
#include "solvers/emitters.hpp"
#include "solvers/gauge.hpp"
#include "solvers/momentum.hpp"
#include "solvers/tension.hpp"
#include "solvers/viscosity.hpp"
#include "solvers/wcsph/passes.hpp"

namespace riada {

/// Every back end is compiled for these passes.
using EnginePasses =
    PassList<PlanStep, BeginStep, EndStep, Emit, ReadGauge,                                   //
             PlanSolids, BoundFlocks, MoveSolids, CountContacts, SumContacts, ApplyContacts,  //
             classic::Derive, classic::SumDensity, classic::SumForces, classic::Integrate,
             classic::PlainIntegrate, classic::Report,                             //
             Momentum, PlainMomentum, Surround, Move, Report, PlainReport,         //
             tension::Outline, tension::Measure, tension::Pull, tension::Balance,  //
             viscosity::Plan, viscosity::Begin, viscosity::EvenRound, viscosity::OddRound,
             viscosity::Continue, viscosity::End,                       //
             wcsph::Derive, wcsph::Continuity, wcsph::PlainContinuity,  //
             dfsph::Derive, dfsph::Survey, dfsph::BeginDivergence, dfsph::PlanDivergence,
             dfsph::BeginDensity, dfsph::PlanDensity, dfsph::Squeeze, dfsph::Push, dfsph::Judge,
             dfsph::EndDensity>;

}  // namespace riada
