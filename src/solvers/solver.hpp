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
  int flocks = 0;     ///< All of them, if they have boxes.
  int contact_points = 0;
  bool several = false;  ///< Materials.
  bool taut = false;     ///< One has surface tension.
  bool staged = false;   ///< See Settings::staged.

  [[nodiscard]] bool on_plain_stage() const {
    return plain && solids == 0 && flocks == 0 && !several && !taut && !staged;
  }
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

  /// The field that holds the pressure at the start, if the positions do not decide it, and its
  /// value for a `head`: the pressure over the density of the first material.
  std::optional<FieldInfo> pressure;
  double (*at_head)(const Settings<float>& settings, double head) = nullptr;

  /// What a checkpoint needs of a particle beside its position, velocity and id.
  struct Carried {
    FieldInfo field;
    int width = 1;
    bool required = true;  ///< If not, a checkpoint without it stands for zeros.
  };
  std::vector<Carried> carried;

  /// The stable time step at rest.
  double (*rest_step)(const Settings<float>& settings, int dimensions) = nullptr;

  [[nodiscard]] FieldTable fields() const;
};

Solver make_solver(Method method, const Features& features = {});

}  // namespace riada
