#pragma once

#include <array>

#include "physics/vec.hpp"

// A mesh as the particles see it. Each node of a lattice holds up to D planes, which bound the free
// space around that node. A point takes those nodes of its cell whose planes all face it, so it
// never feels the far side of a thin wall. geometry/facets.hpp builds the look-ups.
namespace riada {

template <class R, int D>
struct FacetField {
  Vec<R, D> corner;
  Vec<R, D> bricks;  ///< Along each axis. A brick is 4 cells wide, and holds 5 nodes across.
  R inverse_spacing;
  R directory;  ///< The first record of the bricks' places. 0 for a solid that is no mesh.
  R layer;
};

/// One node's planes, as seen from a point.
template <class R, int D>
struct Planes {
  std::array<Vec<R, D>, D> normals;  ///< Toward the point.
  Vec<R, D> gaps;
  Vec<R, D> weights;  ///< Under 1 for a plane at a shallow angle to another.

  [[nodiscard]] RIADA_SHARED R clearance() const { return min(min(gaps[0], gaps[1]), gaps[D - 1]); }
};

template <class R, int D>
RIADA_SHARED Planes<R, D> planes_at(const auto& stage, const R& record, const Vec<R, D>& point) {
  Planes<R, D> planes;
  RIADA_UNROLL
  for (int k = 0; k < D; ++k) {
    const Vec<R, 4> plane = stage.look_record(record + static_cast<float>(k));
    planes.normals[k] = leading<D>(plane);
    planes.gaps[k] = dot(planes.normals[k], point, plane[3]);
  }
  planes.weights = leading<D>(stage.look_record(record + static_cast<float>(D)));
  return planes;
}

/// How much a node counts at a point, and the gradient of that.
template <class R, int D>
struct Share {
  R value;
  Vec<R, D> slope;
};

/// Calls `visit(planes, record, share)`, which changes only `state`, for the nodes around a point.
/// A node that does not face the point has the share 0. Returns 0 if no surface is near, else 1.
template <class R, int D, class State, class Visit>
RIADA_SHARED R visit_nodes(const auto& stage, const FacetField<R, D>& field, const Vec<R, D>& point,
                           State& state, const Visit& visit) {
  const Vec<R, D> place = field.inverse_spacing * (point - field.corner);
  const auto brick = Vec<R, D>::of(
      [&](int a) { return clamp(R(floor(0.25f * place[a])), 0.0f, field.bricks[a] - 1.0f); });
  const Vec<R, D> within = place - R(4.0f) * brick;
  const auto excess = [&](int a) { return abs(within[a] - 2.0f); };
  const R nodes = select(max(max(excess(0), excess(1)), excess(D - 1)) > 2.0f, R(0.0f),
                         stage.look(field.directory + widened(brick)[2] * field.layer,
                                    brick[0] + field.bricks[0] * brick[1]));
  only_where(nodes > 0.0f, state, [&] {
    const auto cell = Vec<R, D>::of([&](int a) { return clamp(R(floor(within[a])), 0.0f, 3.0f); });
    const auto set_at = [&](const Vec<R, D>& corner) {
      return stage.look(nodes, dot(cell + corner, leading<D>(Vec<R, 3>{{1.0f, 5.0f, 25.0f}})));
    };
    // Along a flat face all the nodes agree, and one will do.
    const R first = set_at(Vec<R, D>());
    R spread{};
    RIADA_UNROLL
    for (int k = 1; k < 1 << D; ++k) {
      const auto corner = Vec<R, D>::of([&](int a) { return R(static_cast<float>(k >> a & 1)); });
      spread += abs(set_at(corner) - first);
    }
    const R count = flag<R>(nodes > 0.0f) * select(spread > 0.0f, R(1.0f * (1 << D)), 1.0f);
    repeat(count, state, [&](const R& k) {
      const auto corner = Vec<R, D>::of([&](int a) {
        return floor(k * (1.0f / (1 << a))) - 2.0f * floor(k * (0.5f / (1 << a)));
      });
      const auto factor = [&](int a) {
        return abs(1.0f - corner[a % D] - (within[a % D] - cell[a % D]));
      };
      const auto others = [&](int a) {
        return D == 2 ? factor(a + 1) : factor(a + 1) * factor(a + 2);
      };
      const R record = select(k < count, set_at(corner), 0.0f);  // The first records are all 0.
      const Planes<R, D> planes = planes_at(stage, record, point);
      const R faces = flag<R>(planes.clearance() > 0.0f);
      const auto slope =
          Vec<R, D>::of([&](int a) { return (2.0f * corner[a] - 1.0f) * others(a); });
      visit(planes, record,
            Share<R, D>{faces * (factor(0) * others(0) + 1e-3f),
                        (faces * field.inverse_spacing) * slope});
    });
  });
  return flag<R>(nodes > 0.0f);
}

/// The planes that a point must stay in front of.
template <class R, int D>
struct Fence {
  Planes<R, D> planes;
  R found;    ///< 0 far from the surface, and where the point is shut in.
  R shut_in;  ///< 1 in a crack too narrow to hold a node.
};

/// It takes the nearest node, unless the point only just faces that one.
template <class R, int D>
RIADA_SHARED Fence<R, D> fence_at(const auto& stage, const FacetField<R, D>& field,
                                  const Vec<R, D>& point) {
  struct {
    R score{};
    R record{};
  } best;
  const auto compare = [&](const Planes<R, D>& planes, const R& record, const Share<R, D>& share) {
    const R score = share.value * min(planes.clearance() * field.inverse_spacing, 0.5f);
    best = {max(score, best.score), select(score > best.score, record, best.record)};
  };
  const R near = visit_nodes(stage, field, point, best, compare);
  const R found = flag<R>(best.score > 0.0f);
  return {planes_at(stage, best.record, point), found, near - found};
}

}  // namespace riada
