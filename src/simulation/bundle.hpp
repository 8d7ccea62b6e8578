#pragma once

#include "simulation/setup.hpp"

namespace riada {

/// A scene at its start, as web/player.js takes it.
struct Bundle {
  std::string plan;       ///< JSON.
  std::string particles;  ///< The kept records, one after another, and then the look-ups.
};

/// It needs no GPU. Throws InputError for a scene that is past WebGPU's limits.
Bundle make_bundle(const Scene& scene, const Setup& setup);

}  // namespace riada
