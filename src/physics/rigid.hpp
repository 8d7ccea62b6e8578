#pragma once

#include <array>

#include "physics/barrier.hpp"
#include "physics/signal.hpp"

// Solids that move. They are three-dimensional in every scene: in 2D three axes are locked.
namespace riada {

template <class R>
struct Quaternion {
  R real = R(1.0f);
  Vec<R, 3> vector;

  /// About `angle`, by its length in radians.
  RIADA_SHARED static Quaternion turn(const Vec<R, 3>& angle) {
    const Distance<R> size = distance_of(angle);
    const R half = size.value * (1 / (4 * pi));
    return {cosine(half), (sine(half) * size.inverse) * angle};
  }

  /// `other` first, then this.
  RIADA_SHARED Quaternion operator*(const Quaternion& other) const {
    const R product = real * other.real - dot(vector, other.vector);
    const Vec<R, 3> axis = real * other.vector + other.real * vector + cross(vector, other.vector);
    const R size = sqrt(dot(axis, axis, R(product * product)));
    return {product / size, (1.0f / size) * axis};
  }

  RIADA_SHARED Vec<R, 3> operator*(const Vec<R, 3>& a) const {
    const Vec<R, 3> twice = R(2.0f) * cross(vector, a);
    return a + real * twice + cross(vector, twice);
  }

  /// Its rows are the turned axes.
  template <int D>
  [[nodiscard]] RIADA_SHARED Matrix<R, D> axes() const {
    return Matrix<R, D>::of([&](int k) { return leading<D>(*this * unit_along<R, 3>(k)); });
  }
};

/// Where a solid's centre is and how it is turned, with the rates of both.
template <class R>
struct Stance {
  Vec<R, 3> center;
  Quaternion<R> rotation;
  Vec<R, 3> velocity;
  Vec<R, 3> spin;  ///< rad/s
};

/// What never changes of a solid.
template <class R>
struct Build {
  Vec<R, 3> arm;         ///< From its centre to that of its shape, as it is drawn.
  R inverse_mass;        ///< 0 unless it is a free body.
  R agility;             ///< The greater of that and the same for turning.
  R inverse_moment;      ///< Of the trace of its inertia.
  Matrix<R, 3> inertia;  ///< Over that trace.
  Vec<R, 3> free_along;  ///< 1 or 0 for each axis of the scene.
  Vec<R, 3> free_about;
  Signal<R> translation;
  Signal<R> rotation;
  R listed;  ///< The number of the solid that has this place in the list of the flocks.

  /// In the scene's axes, for a solid whose own are `axes`.
  [[nodiscard]] RIADA_SHARED Vec<R, 3> momentum(const Matrix<R, 3>& axes,
                                                const Vec<R, 3>& spin) const {
    return axes.undo(inertia * (axes * spin));
  }

  /// The spin that an angular impulse brings, with the locked axes held (Cramer's rule).
  [[nodiscard]] RIADA_SHARED Matrix<R, 3> yield(const Matrix<R, 3>& axes) const {
    const auto masked = [&](const Vec<R, 3>& a) {
      return Vec<R, 3>::of([&](int k) { return free_about[k] * a[k]; });
    };
    const auto held = Matrix<R, 3>::of([&](int k) {
      return select(free_about[k] > 0.0f, masked(momentum(axes, unit_along<R, 3>(k))),
                    unit_along<R, 3>(k));
    });
    const auto minor = [&](int k) { return cross(held.rows[(k + 1) % 3], held.rows[(k + 2) % 3]); };
    const R scale = inverse_moment / dot(held.rows[0], minor(0));
    return Matrix<R, 3>::of([&](int k) { return (free_about[k] * scale) * masked(minor(k)); });
  }

  [[nodiscard]] RIADA_SHARED Vec<R, 3> along(const Vec<R, 3>& a) const {
    return Vec<R, 3>::of([&](int k) { return free_along[k] * a[k]; });
  }
};

/// What does change.
template <class R>
struct Mover {
  // The motion that forces or the user give it.
  std::array<Total<R>, 3> center;
  Quaternion<R> rotation;
  Vec<R, 3> velocity;
  Vec<R, 3> spin;

  Stance<R> stance;    ///< That, and its signals on top.
  Matrix<R, 3> yield;  ///< Build::yield, as it is turned now.
  Wrench<R> load;      ///< Of the fluid in the last step, about the centre, in N and N m.

  RIADA_SHARED void drift(const R& dt) {
    RIADA_UNROLL
    for (int a = 0; a < 3; ++a) center[a] += dt * velocity[a];
    rotation = Quaternion<R>::turn(dt * spin) * rotation;
  }

  RIADA_SHARED void push(const Vec<R, 3>& more_velocity, const Vec<R, 3>& more_spin) {
    velocity += more_velocity;
    spin += more_spin;
    stance.velocity += more_velocity;
    stance.spin += more_spin;
  }

  /// The angles turn it about x, then y, then z.
  RIADA_SHARED void follow(const Reading<R>& shift, const Reading<R>& angles) {
    stance = {Vec<R, 3>::of([&](int a) { return center[a].value; }) + shift.value, rotation,
              velocity + shift.rate, spin};
    RIADA_UNROLL
    for (int a = 2; a >= 0; --a) {
      const Vec<R, 3> axis = unit_along<R, 3>(a);
      stance.spin += angles.rate[a] * (stance.rotation * axis);
      stance.rotation = stance.rotation * Quaternion<R>::turn(angles.value[a] * axis);
    }
  }

  template <int D>
  [[nodiscard]] RIADA_SHARED Goal<R, D> goal(const Build<R>& build) const {
    return {leading<D>(stance.center + stance.rotation * build.arm),
            stance.rotation.template axes<D>()};
  }

  /// Gives a barrier this motion, and leaves its place alone.
  template <int D>
  RIADA_SHARED void drive(Carriage<R, D>& carriage, const Build<R>& build) const {
    carriage.velocity =
        leading<D>(stance.velocity + cross(stance.spin, stance.rotation * build.arm));
    carriage.spin = stance.spin;
  }
};

}  // namespace riada
