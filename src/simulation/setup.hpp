#pragma once

#include "geometry/filling.hpp"
#include "program/executor.hpp"
#include "riada/simulation.hpp"
#include "solvers/solver.hpp"

namespace riada {

/// A scene made ready for an executor. All of it is on the host.
struct Setup {
  Survey survey;
  Method method = Method::wcsph;
  Features features;
  Solver solver;
  Settings<float> settings{};
  Timeline<float> timeline{};
  std::size_t planned = 0;       ///< The number of particles that the index is made for.
  std::vector<Vector> centers;   ///< Of the solids, as they are drawn.
  std::optional<Box> enclosure;  ///< Around the containers, if they hold all the fluid.
  Layout layout;
  Particles particles;  ///< This rank's share.
  Team* team = &Team::alone();

  /// The longest step that is stable at rest.
  [[nodiscard]] double stable_step(const Settings<float>& with) const {
    return solver.rest_step(with, layout.dimensions);
  }

  /// That, unless the step is fixed.
  [[nodiscard]] double step_at_rest(const Settings<float>& with) const {
    return with.time_step > 0 ? with.time_step : stable_step(with);
  }
};

/// Throws InputError if the scene is unsound or does not fit the device.
Setup prepare(const Scene& scene, Backend backend, Team& team = Team::alone());

/// The time step at rest. Throws InputError, which blames `source`, for a fixed one that is
/// unstable.
double choose_time_step(const Setup& setup, const Settings<float>& settings,
                        const std::string& source);

}  // namespace riada
