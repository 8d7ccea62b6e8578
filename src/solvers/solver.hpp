#pragma once

#include <optional>

#include "program/program.hpp"
#include "riada/scene.hpp"
#include "solvers/common.hpp"

namespace riada {

/// What a scene has beside fluid and fixed walls. A step pays only for what is there.
struct Features {
  bool timed = false;  ///< Something varies with time, or emits.
  bool varies_gravity = false;
  bool emits = false;
  bool deletes = false;
  bool plain = true;  ///< No solid slides, there is no zone, and the fluid is not sealed in.
  int solids = 0;     ///< All of them, if any moves or is measured.
  int contact_points = 0;

  [[nodiscard]] bool on_plain_stage() const { return plain && solids == 0; }
};

/// A method as a simulation needs it.
struct Solver {
  Program start;    ///< Readies particles that were written, as the end of a step of `dt` would.
  Program weigh;    ///< With a `dt` of 0, finds the loads on the solids. `start` must follow.
  Program advance;  ///< Steps until the leg ends, the budget is spent or the fluid diverges.
  Program report;   ///< Writes Density and Pressure.
  Program sample;   ///< The same, and reads the gauges.

  double support = 0;  ///< The default radius, in spacings.
  double mach = 0;     ///< The fastest flow expected, over the default speed of sound.

  /// The field that takes rho / rho0 - 1 at the start, if the positions do not decide it.
  std::optional<FieldInfo> compression;

  /// What a checkpoint needs of a particle beside its position, velocity and id.
  std::vector<FieldInfo> carried;

  /// The stable time step at rest.
  double (*rest_step)(const Settings<float>& settings, int dimensions) = nullptr;

  [[nodiscard]] FieldTable fields() const;
};

Solver make_solver(Method method, const Features& features = {});

}  // namespace riada
