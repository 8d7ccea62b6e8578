#pragma once

#include "physics/vec.hpp"

// Smoothing kernels. Each is a constant, which depends on the radius R and the dimensions, times a
// shape in `nearness`, u = 1 - r/R, which is 0 at the radius and beyond. Passes sum the shapes and
// apply the constant once. A gradient is -constant × shape × separation.
namespace riada {

template <class R>
RIADA_SHARED R nearness(const R& distance, const R& inverse_radius) {
  return max(1.0f - distance * inverse_radius, 0.0f);
}

/// Wendland's C2 function (Wendland 1995).
template <int D>
struct Wendland {
  template <class R>
  RIADA_SHARED static R constant(const R& radius) {
    return (D == 3 ? 21 / (2 * pi) : 7 / pi) / power<D>(radius);
  }
  template <class R>
  RIADA_SHARED static R shape(const R& u) {
    return power<4>(u) * (5.0f - 4.0f * u);
  }
  /// The gradient's constant is this over R², times the kernel's.
  static constexpr float slope = 20;
  template <class R>
  RIADA_SHARED static R gradient_shape(const R& u) {
    return power<3>(u);
  }
};

/// Wendland's kernel against a plane at signed distance s, in radii. The formulas are exact in 3D
/// and serve in 2D too, where the true values differ by about 1% of the largest.
template <class R>
struct PlaneCut {
  R beyond;  ///< The share of the kernel that lies beyond the plane.
  R on;      ///< Its integral over the plane, times the radius: the slope of `beyond`.

  RIADA_SHARED static PlaneCut at(const R& s) {
    const R u = nearness(R(abs(s)), R(1.0f));
    const R fifth = power<5>(u);
    const R tail = fifth * u * (3.5f + u * (1.5f * u - 4.5f));
    return {select(s < 0.0f, 1.0f - tail, tail), fifth * (21.0f + u * (12.0f * u - 31.5f))};
  }
};

/// The three kernels of Müller, Charypar and Gross 2003.
template <int D>
struct Poly6 {
  template <class R>
  RIADA_SHARED static R constant(const R& radius) {
    return (D == 3 ? 315 / (64 * pi) : 4 / pi) / power<D>(radius);
  }
  /// Takes r²/R², and so needs no root.
  template <class R>
  RIADA_SHARED static R shape(const R& squared) {
    return power<3>(R(max(1.0f - squared, 0.0f)));
  }
};

template <int D>
struct Spiky {
  /// The gradient's size is this over R^(D + 1), times u².
  static constexpr float gradient = D == 3 ? 45 / pi : 30 / pi;
};

template <int D>
struct ViscosityKernel {
  /// The Laplacian is this over R^(D + 2), times u.
  static constexpr float laplacian = D == 3 ? 45 / pi : 40 / pi;
};

}  // namespace riada
