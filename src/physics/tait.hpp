#pragma once

#include "physics/real.hpp"

// Tait's equation with the exponent 7, in terms of the compression s = rho / rho0 - 1.
namespace riada::tait {

/// p / (rho0 c²) = ((1 + s)^7 - 1) / 7, multiplied out so that a small s keeps its digits.
template <class R>
RIADA_SHARED R pressure(const R& s) {
  return s *
         (1.0f + s * (3.0f + s * (5.0f + s * (5.0f + s * (3.0f + s * (1.0f + s * (1.0f / 7)))))));
}

/// The speed of sound over that at rest.
template <class R>
RIADA_SHARED R sound_speed(const R& s) {
  return power<3>(R(1.0f + s));
}

/// The compression of still water whose depth has the potential g × depth / c².
inline double hydrostatic_compression(double potential) {
  return std::pow(1 + 6 * potential, 1.0 / 6) - 1;
}

}  // namespace riada::tait
