#pragma once

#include "physics/real.hpp"

namespace riada {

/// D numbers of type R. `Vec<R, D>{}` is zero.
template <class R, int D>
struct Vec {
  R components[D]{};  // NOLINT(modernize-avoid-c-arrays): keeps every access inline at -O1.

  RIADA_SHARED R& operator[](int axis) { return components[axis]; }
  RIADA_SHARED const R& operator[](int axis) const { return components[axis]; }

  /// The vector whose component on each axis is `component(axis)`.
  template <class Component>
  RIADA_SHARED static Vec of(const Component& component) {
    Vec result;
    RIADA_UNROLL
    for (int axis = 0; axis < D; ++axis) result[axis] = component(axis);
    return result;
  }

  friend RIADA_SHARED Vec operator+(const Vec& a, const Vec& b) {
    return of([&](int axis) { return a[axis] + b[axis]; });
  }
  friend RIADA_SHARED Vec operator-(const Vec& a, const Vec& b) {
    return of([&](int axis) { return a[axis] - b[axis]; });
  }
  friend RIADA_SHARED Vec operator*(const R& scale, const Vec& a) {
    return of([&](int axis) { return scale * a[axis]; });
  }
  RIADA_SHARED void operator+=(const Vec& other) { *this = *this + other; }
  RIADA_SHARED void operator-=(const Vec& other) { *this = *this - other; }
};

/// The first D components of a vector that is kept with more.
template <int D, class R, int N>
RIADA_SHARED Vec<R, D> leading(const Vec<R, N>& a) {
  return Vec<R, D>::of([&](int axis) { return a[axis]; });
}

/// The same the other way: in 2D, z is 0.
template <class R, int D>
RIADA_SHARED Vec<R, 3> widened(const Vec<R, D>& a) {
  return Vec<R, 3>::of([&](int axis) { return axis < D ? a[axis % D] : R{}; });
}

template <class R, int D>
RIADA_SHARED Vec<R, D> select(const auto& condition, const Vec<R, D>& a, const Vec<R, D>& b) {
  return Vec<R, D>::of([&](int axis) { return select(condition, a[axis], b[axis]); });
}

template <class R>
RIADA_SHARED Vec<R, 3> cross(const Vec<R, 3>& a, const Vec<R, 3>& b) {
  return Vec<R, 3>::of(
      [&](int k) { return a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]; });
}

/// a·b, plus `start`.
template <class R, int D>
RIADA_SHARED R dot(const Vec<R, D>& a, const Vec<R, D>& b, R start) {
  RIADA_UNROLL
  for (int axis = 0; axis < D; ++axis) start = start + a[axis] * b[axis];
  return start;
}

template <class R, int D>
RIADA_SHARED R dot(const Vec<R, D>& a, const Vec<R, D>& b) {
  R sum = a[0] * b[0];
  RIADA_UNROLL
  for (int axis = 1; axis < D; ++axis) sum = sum + a[axis] * b[axis];
  return sum;
}

template <class R, int D>
RIADA_SHARED R length(const Vec<R, D>& a) {
  return sqrt(dot(a, a));
}

/// A square matrix, by rows.
template <class R, int D>
struct Matrix {
  Vec<R, D> rows[D]{};  // NOLINT(modernize-avoid-c-arrays): as in Vec.

  template <class Row>
  RIADA_SHARED static Matrix of(const Row& row) {
    Matrix result;
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) result.rows[k] = row(k);
    return result;
  }

  RIADA_SHARED Vec<R, D> operator*(const Vec<R, D>& a) const {
    return Vec<R, D>::of([&](int k) { return dot(rows[k], a); });
  }

  /// Multiplies by the transpose, which undoes a rotation.
  [[nodiscard]] RIADA_SHARED Vec<R, D> undo(const Vec<R, D>& a) const {
    Vec<R, D> sum = a[0] * rows[0];
    RIADA_UNROLL
    for (int k = 1; k < D; ++k) sum += a[k] * rows[k];
    return sum;
  }
};

template <class R, int D>
RIADA_SHARED Vec<R, D> unit_along(int axis) {
  return Vec<R, D>::of([&](int a) { return R(a == axis ? 1.0f : 0.0f); });
}

/// A square length too small to matter at any spacing, whose inverse root is still finite.
constexpr float negligible = 1e-30f;

template <class R>
RIADA_SHARED R inverse_or_zero(const R& positive) {
  return flag<R>(positive > 0.0f) / max(positive, negligible);
}

/// A length with its inverse, safe at zero.
template <class R>
struct Distance {
  R value;
  R inverse;
};

template <class R, int D>
RIADA_SHARED Distance<R> distance_of(const Vec<R, D>& a) {
  const R squared = dot(a, a, R(negligible));
  const R inverse = inverse_sqrt(squared);
  return {squared * inverse, inverse};
}

}  // namespace riada
