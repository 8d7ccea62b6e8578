#pragma once

#include "physics/rigid.hpp"

namespace riada {

/// Solids that start near each other. Whatever is far from them passes over all at once.
template <class R, int D>
struct Flock {
  static constexpr float endless = 1e30f;

  Vec<R, D> low;  ///< Of a box around all that they reach in this step.
  Vec<R, D> high;
  R first;  ///< Among all solids, as they are listed flock by flock.
  R count;

  /// A lower limit on the distance to the box. It is negative inside.
  [[nodiscard]] RIADA_SHARED R gap(const Vec<R, D>& position) const {
    R widest = max(low[0] - position[0], position[0] - high[0]);
    RIADA_UNROLL
    for (int a = 1; a < D; ++a)
      widest = max(widest, max(low[a] - position[a], position[a] - high[a]));
    return widest;
  }

  /// Takes in a shape at one pose, with `margin` along each of its own axes.
  RIADA_SHARED void enclose(const Convex<R, D>& shape, const Goal<R, D>& pose, const R& margin) {
    RIADA_UNROLL
    for (int a = 0; a < D; ++a) {
      R half = select(shape.period[a] > 0.0f, R(endless), 0.0f);
      RIADA_UNROLL
      for (int k = 0; k < D; ++k) half += abs(pose.axes.rows[k][a]) * (shape.outer[k] + margin);
      low[a] = min(low[a], pose.center[a] - half);
      high[a] = max(high[a], pose.center[a] + half);
    }
  }

  /// Lets `body(state, barrier, k)` change the state for each of them.
  template <class State, class Body>
  RIADA_SHARED void for_each(const auto& stage, State& state, const Body& body) const {
    const Directory<R>& directory = directory_of<R>(stage);
    repeat(count, state, [&](const R& nth) {
      const R k = row_at<Build<R>>(stage, directory.builds, R(first + nth)).listed;
      body(state, row_at<Barrier<R, D>>(stage, directory.barriers, k), k);
    });
  }
};

/// The same for at least those solids that come within a radius and `slack` of a position.
template <class Stage, class R, int D, class State, class Body>
RIADA_SHARED State fold_barriers(const Stage& stage, const Vec<R, D>& position,
                                 const std::type_identity_t<R>& slack, State state,
                                 const Body& body) {
  const auto if_near = [&](State& changed, const Flock<R, D>& flock, const R&) {
    only_where(flock.gap(position) < slack, changed, [&] { flock.for_each(stage, changed, body); });
  };
  if constexpr (is_plain<Stage>)
    return fold<Barrier<R, D>>(stage, directory_of<R>(stage).barriers, state, body);
  else
    return fold<Flock<R, D>>(stage, directory_of<R>(stage).flocks, state, if_near);
}

}  // namespace riada
