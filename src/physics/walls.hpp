#pragma once

#include "physics/confine.hpp"
#include "physics/flock.hpp"
#include "physics/kernels.hpp"

// Walls have no particles. A solver needs only a few integrals of the kernel over the solids (as in
// Koschier and Bender 2017, and Ferrand et al. 2013), and for planes they have closed forms.
// A wall far from the fluid costs nothing, and one near it stands exactly where it was drawn.
namespace riada {

/// The kernel around a particle, integrated over solids.
template <class R, int D>
struct WallIntegrals {
  R cover{};           ///< Of W: the share of the kernel that is solid.
  Vec<R, D> gradient;  ///< Of its gradient. It points at the wall.
  Vec<R, D> head;      ///< `gradient`, each face weighted by g · (face - particle).
  R friction{};        ///< |gradient| / distance, over the no-slip faces.
  Vec<R, D> drive;     ///< `friction`, each face weighted by its velocity.
  Vec<R, D> swing;  ///< What a Laplacian needs beside that where a wall turns. A stress does not.
  R approach{};     ///< `gradient` · the particle's velocity relative to each face.
  R impact{};       ///< `approach`, weighted by the cushion.
  R wetting{};      ///< `cover`, weighted by the cosine of the contact angle.
  R slopes{};       ///< Of the faces, as they are and with Encounter::steepen.
  R steep_slopes{};

  RIADA_SHARED void add(const R& share, const WallIntegrals& other) {
    cover += share * other.cover;
    gradient += share * other.gradient;
    head += share * other.head;
    friction += share * other.friction;
    drive += share * other.drive;
    swing += share * other.swing;
    approach += share * other.approach;
    impact += share * other.impact;
    wetting += share * other.wetting;
    slopes += share * other.slopes;
    steep_slopes += share * other.steep_slopes;
  }
};

/// What the walls need to know of a particle.
template <class R, int D>
struct Visitor {
  Vec<R, D> position;
  Vec<R, D> velocity;
  Vec<R, D> gravity;
  R radius;
  R steepness{};  ///< See Encounter::steepen.
};

/// One solid and one point, in the solid's own axes. The kernel is close to a Gaussian, whose share
/// within bounds at right angles is the product of its shares within each. That takes care of edges
/// and corners.
template <class R, int D>
struct Encounter {
  const Barrier<R, D>& barrier;
  Vec<R, D> point;
  Vec<R, D> gravity;
  R inverse_radius;
  R steepness;

  /// A mirror image comes twice as fast as a wall does, and pushes twice as hard. A solver that
  /// holds the summed density needs a cover that rises so too, or particles sink into the wall. It
  /// takes the square, scaled to be the same at half a spacing. This is the factor for that.
  [[nodiscard]] RIADA_SHARED R steepen(const R& cover) const {
    return select(steepness > 0.0f, steepness * cover, 1.0f);
  }

  RIADA_SHARED static R others(const Vec<R, D>& within, int k) {
    return D == 2 ? within[1 - k % 2] : within[(k + 1) % D] * within[(k + 2) % D];
  }

  /// `slope` is the size of the face's gradient, and `distance` that of the whole solid.
  RIADA_SHARED void add_face(WallIntegrals<R, D>& sums, const Vec<R, D>& toward, const R& slope,
                             const R& steep, const R& gap, const R& distance) const {
    sums.slopes += slope;
    sums.steep_slopes += steep * slope;
    sums.gradient += (steep * slope) * toward;
    sums.head += (steep * slope * gap * dot(gravity, toward)) * toward;
    const R friction = select(gap > 0.0f, barrier.no_slip * slope / max(gap, distance), 0.0f);
    const Vec<R, D>& side = barrier.slide_side;
    const R sliding = select(dot(toward - R(0.7f) * side, side) < 0.0f, R(0.0f), friction);
    sums.friction += friction;
    sums.drive += sliding * (barrier.slide - dot(barrier.slide, toward) * toward);
  }

  /// From outside only the nearer side of a bound counts, so a thin wall holds as a thick one does.
  [[nodiscard]] RIADA_SHARED WallIntegrals<R, D> with_convex() const {
    const Sighting<R, D> seen = barrier.shape.sight(point);
    const R inside = flag<R>(seen.distance < 0.0f);
    const R facing = 2.0f * inside - 1.0f;  // Turns an outward normal toward the solid.

    std::array<std::array<R, 2>, D> depth;  // Behind the nearer and the farther face.
    std::array<std::array<R, 2>, D> slope;
    std::array<std::array<R, 2>, D> steep;
    Vec<R, D> within;
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) {
      const R excess = seen.bearings[k].excess;
      depth[k] = {0.0f - excess, excess + 2.0f * barrier.shape.bounds[k].half_width};
      const auto near = PlaneCut<R>::at(depth[k][0] * inverse_radius);
      const auto far = PlaneCut<R>::at(depth[k][1] * inverse_radius);
      steep[k] = {select(inside > 0.0f, steepen(near.beyond), 1.0f), steepen(far.beyond)};
      within[k] = 1.0f - steep[k][0] * near.beyond - inside * steep[k][1] * far.beyond;
      slope[k] = {near.on * inverse_radius, inside * far.on * inverse_radius};
    }

    const R cover = inside - facing * within[0] * others(within, 0);
    const R whole = select(inside > 0.0f, R(1.0f), steepen(cover));
    WallIntegrals<R, D> sums{whole * cover};
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) {
      RIADA_UNROLL
      for (int face = 0; face < 2; ++face) {
        add_face(sums, (face == 0 ? facing : R(-1.0f)) * seen.bearings[k].normal,
                 slope[k][face] * others(within, k), whole * steep[k][face],
                 facing * depth[k][face], abs(seen.distance));
      }
    }
    return sums;
  }

  [[nodiscard]] RIADA_SHARED WallIntegrals<R, D> with_planes(const Planes<R, D>& planes) const {
    Vec<R, D> within;
    Vec<R, D> slope;
    Vec<R, D> steep;
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) {
      const auto cut = PlaneCut<R>::at(planes.gaps[k] * inverse_radius);
      steep[k] = steepen(cut.beyond);
      within[k] = 1.0f - planes.weights[k] * steep[k] * cut.beyond;
      slope[k] = planes.weights[k] * cut.on * inverse_radius;
    }
    WallIntegrals<R, D> sums{1.0f - within[0] * others(within, 0)};
    RIADA_UNROLL
    for (int k = 0; k < D; ++k) {
      add_face(sums, R(-1.0f) * planes.normals[k], slope[k] * others(within, k), steep[k],
               planes.gaps[k], 0.01f / inverse_radius);
    }
    return sums;
  }

  /// The gradient is that of the blended cover, shares and all. The nodes' own would not do: their
  /// blend has a curl, which drives the fluid round a faceted cup for ever.
  [[nodiscard]] RIADA_SHARED WallIntegrals<R, D> with_mesh(const auto& stage) const {
    struct {
      WallIntegrals<R, D> sums;
      Share<R, D> shares{};
    } blend;
    const R half =
        select(steepness > 0.0f, R(0.5f), 1.0f);  // A steep cover has twice the gradient.
    const auto add = [&](const Planes<R, D>& planes, const R&, const Share<R, D>& share) {
      const WallIntegrals<R, D> own = with_planes(planes);
      blend.sums.add(share.value, own);
      blend.sums.gradient += (half * own.cover) * share.slope;
      blend.shares = {blend.shares.value + share.value, blend.shares.slope + share.slope};
    };
    visit_nodes(stage, barrier.facets, point, blend, add);
    const R scale = inverse_or_zero(blend.shares.value);
    blend.sums.gradient -= (half * scale * blend.sums.cover) * blend.shares.slope;
    WallIntegrals<R, D> mean;
    mean.add(scale, blend.sums);
    return mean;
  }
};

/// Calls `visit(integrals, offset)`, which changes only `state`, if the solid is within the radius.
template <class Stage, class R, int D, class State, class Visit>
RIADA_SHARED void visit_wall(const Stage& stage, const Barrier<R, D>& barrier,
                             const Visitor<R, D>& particle, State& state, const Visit& visit) {
  const auto& carriage = unless_plain<Stage>(barrier.carriage);
  const Vec<R, D> offset = barrier.shape.offset_of(particle.position);
  const Vec<R, D> point = carriage.axes * offset;
  only_where(barrier.shape.clearance(point) < particle.radius, state, [&] {
    const Encounter<R, D> encounter{barrier, point, carriage.axes * particle.gravity,
                                    1.0f / particle.radius, particle.steepness};
    WallIntegrals<R, D> own;
    barrier.by_kind(
        own, [&] { own = encounter.with_convex(); }, [&] { own = encounter.with_mesh(stage); });
    own.gradient = carriage.axes.undo(own.gradient);
    own.head = carriage.axes.undo(own.head);
    const Vec<R, D> velocity = carriage.velocity_at(offset);
    own.drive =
        is_plain<Stage> ? Vec<R, D>() : carriage.axes.undo(own.drive) + own.friction * velocity;
    own.approach = dot(particle.velocity - velocity, own.gradient);
    own.impact = is_plain<Stage> ? own.approach : barrier.cushion * own.approach;
    own.wetting = barrier.wetting * own.cover;
    visit(own, offset);
  });
}

template <class Stage, class R, int D>
RIADA_SHARED WallIntegrals<R, D> integrate_walls(const Stage& stage,
                                                 const Visitor<R, D>& particle) {
  using Sums = WallIntegrals<R, D>;
  const auto add = [&](Sums& sums, const Barrier<R, D>& barrier, const R&) {
    visit_wall(stage, barrier, particle, sums, [&](const Sums& own, const Vec<R, D>&) {
      sums.add(R(1.0f), own);
      if constexpr (!is_plain<Stage>)
        sums.swing += barrier.no_slip * barrier.carriage.swing(own.gradient);
    });
  };
  return fold_barriers(stage, particle.position, 0.0f, Sums{}, add);
}

/// The viscosity that gives a wall's shear stress from the slip of a particle half a spacing away.
/// Past the viscous layer the profile is u+ = 8.3 y+^(1/7) (Werner and Wengle 1991).
template <class R, int D>
RIADA_SHARED R wall_viscosity(const WallIntegrals<R, D>& walls, const Vec<R, D>& velocity,
                              const R& viscosity, const R& spacing) {
  const R slip = length(walls.friction * velocity - walls.drive) * inverse_or_zero(walls.friction);
  const R turbulent = slip * spacing * (0.5f / 139.5f);  // 139.5 is 8.3^(7/3).
  return max(viscosity, sqrt(turbulent * sqrt(turbulent * viscosity)));
}

/// Gives each measured solid the reaction to `acceleration(its integrals)`.
template <class Stage, class R, int D>
RIADA_SHARED void press_walls(const Stage& stage, const Visitor<R, D>& particle,
                              const Scales<R>& scales, const auto& acceleration) {
  const auto press = [&](Nothing& nothing, const Barrier<R, D>& barrier, const R& k) {
    only_where(barrier.measured > 0.0f, nothing, [&] {
      visit_wall(stage, barrier, particle, nothing,
                 [&](const WallIntegrals<R, D>& own, const Vec<R, D>& offset) {
                   scales.react(stage, k, acceleration(own), offset);
                   stage.add(slot_of(k, Slot::wet), scales.wet_area * length(own.gradient));
                   stage.add(slot_of(k, Slot::drag), scales.drag * own.friction);
                 });
    });
  };
  Nothing nothing;
  only_where(directory_of<R>(stage).measured > 0.0f, nothing,
             [&] { fold_barriers(stage, particle.position, 0.0f, nothing, press); });
}

template <class Stage, class R, int D>
RIADA_SHARED void press_walls(const Plain<Stage>&, const Visitor<R, D>&, const Scales<R>&,
                              const auto&) {}

}  // namespace riada
