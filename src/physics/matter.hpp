#pragma once

#include "physics/stage.hpp"

// What a particle is made of. All particles have the same volume at rest, and pressures are kept
// over the density of the scene's first material. So only a particle's own inertia differs, and a
// jump of density leaves no gap (Hu and Adams 2006, Solenthaler and Pajarola 2008).
namespace riada {

template <class R>
struct Matter {
  R ease;       ///< The first material's density over its own.
  R viscosity;  ///< Kinematic.
  R tension;    ///< N/m
};

/// The stage has a row for each material but the first.
template <class R>
RIADA_SHARED Matter<R> matter_of(const auto& stage, const R& number, const Matter<R>& first) {
  const auto choose = [&](Matter<R>& found, const Matter<R>& row, const R& k) {
    const auto own = abs(k + 1.0f - number) < 0.5f;
    found = {select(own, row.ease, found.ease), select(own, row.viscosity, found.viscosity),
             select(own, row.tension, found.tension)};
  };
  return fold<Matter<R>>(stage, directory_of<R>(stage).materials, first, choose);
}

}  // namespace riada
