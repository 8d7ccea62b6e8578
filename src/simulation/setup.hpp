#pragma once

#include "geometry/filling.hpp"
#include "program/executor.hpp"
#include "riada/simulation.hpp"
#include "solvers/solver.hpp"

namespace riada {

/// A scene made ready for an executor. All of it is on the host.
struct Setup {
  Survey survey;
  Solver solver;
  Settings<float> settings{};
  std::optional<Box> enclosure;  ///< Around the containers, if they hold all the fluid.
  Layout layout;
  Particles particles;
};

/// Throws InputError if the scene is unsound or does not fit the device.
Setup prepare(const Scene& scene, Backend backend);

}  // namespace riada
