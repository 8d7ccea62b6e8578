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

/// Runs `work(k)`, which changes only `state`, for k = 0, 1, ... below `count`. It may run for a
/// greater k too, and must then change nothing.
template <std::floating_point R, class State, class Work>
RIADA_SHARED void repeat(R count, State& /*state*/, const Work& work) {
  for (int k = 0; k < static_cast<int>(count); ++k) work(static_cast<R>(k));
}

template <std::floating_point R>
RIADA_SHARED R min(R a, Same<R> b) {
#ifdef __CUDA_ARCH__
  return std::fmin(a, b);
#else
  return b < a || std::isnan(a) ? b : a;  // The same, without a call into the C library.
#endif
}

template <std::floating_point R>
RIADA_SHARED R max(R a, Same<R> b) {
#ifdef __CUDA_ARCH__
  return std::fmax(a, b);
#else
  return a < b || std::isnan(a) ? b : a;
#endif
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

/// 0 up to `from`, and 1 from `to` on.
template <class R>
RIADA_SHARED R ramp(const R& x, float from, float to) {
  return clamp(R((x - from) * (1 / (to - from))), 0.0f, 1.0f);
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

/// The state of work that only adds to the stage's sums.
struct Nothing {};

constexpr float pi = 3.14159265f;

/// sin(2 pi turns), by Taylor's series. The GPUs' own may be off by 1e-3.
template <class R>
RIADA_SHARED R sine(const R& turns) {
  const R within = turns - floor(turns + 0.5f);
  const R x = (2 * pi) * max(min(within, 0.5f - within), -0.5f - within);
  R factor(1.0f);
  RIADA_UNROLL
  for (int n = 12; n > 0; n -= 2)
    factor = 1.0f - x * x * factor * (1.0f / static_cast<float>(n * (n + 1)));
  return x * factor;
}

template <class R>
RIADA_SHARED R cosine(const R& turns) {
  return sine(R(turns + 0.25f));
}

/// A sum of many small changes that loses none to rounding (Kahan 1965).
template <class R>
struct Total {
  R value{};
  R rest{};

  RIADA_SHARED void operator+=(const R& change) {
    const R wanted = change + rest;
    const R sum = max(value + wanted, -3e38f);  // Keeps a compiler from cancelling the next line.
    rest = wanted - (sum - value);
    value = sum;
  }
};

}  // namespace riada
