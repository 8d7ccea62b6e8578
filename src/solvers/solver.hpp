#pragma once

#include <optional>

#include "program/program.hpp"
#include "riada/scene.hpp"
#include "solvers/common.hpp"

namespace riada {

/// A method as a simulation needs it.
struct Solver {
  Program start;    ///< Readies particles that were just written.
  Program advance;  ///< Steps until the leg ends, the budget is spent or the fluid diverges.
  Program report;   ///< Writes Density and Pressure.
  Program sample;   ///< The same, and reads the gauges.

  double support = 0;  ///< The default radius, in spacings.
  double mach = 0;     ///< The fastest flow expected, over the default speed of sound.

  /// The field that takes rho / rho0 - 1 at the start, if the positions do not decide it.
  std::optional<FieldInfo> compression;

  /// The stable time step at rest.
  double (*rest_step)(const Settings<float>& settings, int dimensions) = nullptr;

  [[nodiscard]] FieldTable fields() const;
};

Solver make_solver(Method method);

}  // namespace riada
