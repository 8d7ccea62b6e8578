#pragma once

#include <cmath>
#include <concepts>

#include "riada/detail/portable.hpp"

// Physics is straight-line code over a number type R: float on CUDA, a SIMD pack on the CPU,
// double in the tests, and a traced value for WGSL. Beside arithmetic and comparisons, each type
// has the functions below. Here they are for the two plain types. Write literals as floats.
namespace riada {

template <std::floating_point R>
using Same = std::type_identity_t<R>;

/// Both sides are evaluated, so both must be safe to evaluate.
template <std::floating_point R>
RIADA_SHARED R select(bool condition, R if_true, Same<R> if_false) {
  return condition ? if_true : if_false;
}

/// Runs `work`, which changes only `state`, or perhaps skips it where the condition fails. There it
/// must change nothing.
template <class State, class Work>
RIADA_SHARED void only_where(bool condition, State& /*state*/, const Work& work) {
  if (condition) work();
}

template <std::floating_point R>
RIADA_SHARED R min(R a, Same<R> b) {
  return std::fmin(a, b);
}

template <std::floating_point R>
RIADA_SHARED R max(R a, Same<R> b) {
  return std::fmax(a, b);
}

template <std::floating_point R>
RIADA_SHARED R inverse_sqrt(R x) {
#ifdef __CUDA_ARCH__
  return rsqrtf(x);
#else
  return 1 / std::sqrt(x);
#endif
}

using std::abs;
using std::floor;
using std::sqrt;

template <class R>
RIADA_SHARED R clamp(const R& x, const std::type_identity_t<R>& low,
                     const std::type_identity_t<R>& high) {
  return min(max(x, low), high);
}

template <int Exponent, class R>
RIADA_SHARED R power(const R& x) {
  if constexpr (Exponent == 1) {
    return x;
  } else if constexpr (Exponent % 2 == 0) {
    return power<Exponent / 2>(R(x * x));
  } else {
    return x * power<Exponent - 1>(x);
  }
}

/// 1 where the condition holds, else 0.
template <class R>
RIADA_SHARED R flag(const auto& condition) {
  return select(condition, R(1.0f), R(0.0f));
}

constexpr float pi = 3.14159265f;

}  // namespace riada
