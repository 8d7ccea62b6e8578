#pragma once

#include <optional>

#include "riada/simulation.hpp"
#include "solvers/common.hpp"

namespace riada::lab {

/// What the page asks of a live run. It leaves out what is to stay.
struct Control {
  Settings<float> settings{};  ///< The present ones, with its changes.
  std::optional<Pointer<float>> pointer;
  std::optional<bool> paused;
  bool step = false;
  bool reset = false;
  std::optional<double> support;
  std::optional<IndexKind> index;
};

/// Reads JSON. The settings that the run began with, `first`, scale the limits of its values.
/// Throws InputError.
Control parse_control(std::string_view text, const Settings<float>& present,
                      const Settings<float>& first);

}  // namespace riada::lab
