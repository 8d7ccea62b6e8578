#pragma once

#include "physics/shape.hpp"
#include "physics/stage.hpp"

// Regions in which the fluid is driven, held at a pressure, calmed or deleted.
namespace riada {

/// A zone does nothing by a member that is 0.
template <class R, int D>
struct ZoneRow {
  R speed;  ///< Of an emitter now. In front of it the fluid moves at just that speed.
  Vec<R, D> direction;
  Convex<R, D> shape;
  R sink;        ///< 1 or 0, as is the next.
  R outlet;      ///< It deletes the fluid that is past the centre of its shape.
  R level;       ///< Of the still water beyond an outlet.
  R absorption;  ///< The rate of calming, over the square of the depth within the shape.
};

/// What the zones do to one particle.
template <class R, int D>
struct Influence {
  R driven{};  ///< 1 or 0, as are the next two.
  R leaving{};
  R deleted{};
  Vec<R, D> velocity;  ///< Where it is driven.
  Vec<R, D> outward;   ///< Where it is leaving.
  R head{};            ///< p / rho there.
  R calming{};         ///< 1/s
};

template <class Stage, class R, int D>
RIADA_SHARED Influence<R, D> influence_at(const Stage& stage, const Vec<R, D>& position,
                                          const Vec<R, D>& gravity) {
  if constexpr (is_plain<Stage>) return Influence<R, D>();
  const auto add = [&](Influence<R, D>& sum, const ZoneRow<R, D>& zone, const R&) {
    const Vec<R, D> offset = zone.shape.offset_of(position);
    const R depth = max(0.0f - zone.shape.sight(offset).distance, 0.0f);
    const R inside = flag<R>(depth > 0.0f);
    const auto drives = inside * zone.speed > 0.0f;
    const auto leaves = inside * zone.outlet > 0.0f;
    const R past = flag<R>(dot(offset, zone.direction) > 0.0f);
    const R head = max(0.0f - gravity[D - 1], 0.0f) * max(zone.level - position[D - 1], 0.0f);
    sum = {select(drives, R(1.0f), sum.driven),
           select(leaves, R(1.0f), sum.leaving),
           max(sum.deleted, inside * (zone.sink + zone.outlet * past)),
           select(drives, zone.speed * zone.direction, sum.velocity),
           select(leaves, zone.direction, sum.outward),
           select(leaves, head, sum.head),
           sum.calming + zone.absorption * depth * depth};
  };
  return fold<ZoneRow<R, D>>(stage, directory_of<R>(stage).zones, Influence<R, D>{}, add);
}

}  // namespace riada
