#pragma once

#include "solvers/surroundings.hpp"

// Surface tension as a continuum surface force (Brackbill, Kothe and Zemach 1992): the curvature
// times the gradient of a colour. The colour is the tension itself, and 0 in the air, so between
// two liquids their difference acts (Antonoff's rule). The gradient is the one that pressure uses,
// so a drop's pressure balances it exactly. Curvatures are in 1 / spacing.
namespace riada::tension {

constexpr float surface_depth = 0.5f;  // From the outer particles to the surface, in spacings.
constexpr float wall_blur = 1.9f;      // A wall hides this times its cover of a slope toward it.
constexpr float least_trust = 0.01f;   // With less around it, a particle is not near a surface.
constexpr float young = 1.25f;         // Makes up for the part of the kernel that a wall covers.

// Along the surface the force would gather particles in clumps, whose bends then feed it. So some
// of that part is left out, and particles that come too near push each other off.
constexpr float sideways = 0.5f;
constexpr float core = 0.95f;     // In spacings.
constexpr float hardness = 0.3f;  // In units of sigma / dx².

// A droplet's curvature is mostly noise, which would drive it like a rocket. With one curvature all
// round and nothing left out, its forces cancel pair by pair. It is so from `sharpest` on.
constexpr float sharp = 0.2f;
constexpr float sharpest = 0.33f;

// Slots among the stage's sums. The net force has the first three.
constexpr float mass_slot = 3;
constexpr float held_slot = 4;  // The particles that a wall or an emitter holds.

/// It points down the colour's gradient.
template <class R, int D>
struct Normal {
  Vec<R, D> normal;
  static constexpr FieldInfo info = scratch("normal", trial_record);
};

/// How much that normal counts.
template <class R, int D>
struct Trust {
  R trust;
  static constexpr FieldInfo info = scratch("trust", trial_record, last_word);
};

/// The curvature is the first over the second, so that both can be summed.
template <class R, int D>
struct Bend {
  R bend;
  static constexpr FieldInfo info = scratch("bend", work_record, 0);
};

template <class R, int D>
struct Breadth {
  R breadth;
  static constexpr FieldInfo info = scratch("breadth", work_record, 1);
};

/// The share of the kernel beside the walls that holds no liquid.
template <class R, int D>
struct Emptiness {
  R emptiness;
  static constexpr FieldInfo info = scratch("emptiness", work_record, 2);
};

/// A weight that reaches farther than the kernel's.
template <class R, int D>
RIADA_SHARED R bell(const Liquid<R>& g, const Vec<R, D>& separation) {
  return power<2>(R(max(1.0f - dot(separation, separation) * power<2>(g.inverse_radius), 0.0f)));
}

/// The colour's gradient.
template <class R, int D>
struct Coloring {
  Vec<R, D> crowding;
  Vec<R, D> contrast;

  RIADA_SHARED void add(const R& u, const R& difference, const Vec<R, D>& separation) {
    crowding += Wendland<D>::gradient_shape(u) * separation;
    contrast += (Wendland<D>::gradient_shape(u) * difference) * separation;
  }

  /// The air has no particles to bear its half of the force, so its part counts twice, and then by
  /// `share`. A wall counts as what lies before it.
  [[nodiscard]] RIADA_SHARED Vec<R, D> slope(const Liquid<R>& g, const auto& self,
                                             const R& emptiness, const R& share) const {
    const Vec<R, D> air =
        ((1.0f - emptiness) * self.flattening) * self.wall_slope - g.gradient_gain * crowding;
    return g.gradient_gain * contrast +
           (2.0f * share * self.tension * (1.0f - g.settings.sealed)) * air;
  }
};

template <class R, int D>
struct Outline {
  static constexpr std::string_view name = "tension_outline";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Tension, Cover, WallSlope, Flattening>;
  using Other = Fields<R, D, Tension>;
  using Result = Fields<R, D, Normal, Trust, Emptiness>;

  R crowd{};
  Coloring<R, D> coloring;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R u = nearness(length(separation), g.inverse_radius);
    crowd += Wendland<D>::shape(u);
    coloring.add(u, self.tension - other.tension, separation);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R cover = self.flattening * self.cover;
    const R emptiness = max(1.0f - g.crowd_gain * crowd / max(1.0f - cover, 0.1f), 0.0f);
    Vec<R, D> slope =
        (g.pitch / g.tension) * coloring.slope(g, self, emptiness, ramp(emptiness, 0.0f, 0.05f));
    const Vec<R, D> wall = distance_of(self.wall_slope).inverse * self.wall_slope;
    slope += (dot(slope, wall) * (1.0f / max(1.0f - wall_blur * cover, 0.35f) - 1.0f)) * wall;
    const Distance<R> size = distance_of(slope);
    return {{(0.0f - size.inverse) * slope}, {power<2>(size.value)}, {emptiness}};
  }
};

/// How fast the normal turns along the surface, by least squares.
template <class R, int D>
struct Measure {
  static constexpr std::string_view name = "tension_measure";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Normal, Trust>;
  using Other = Fields<R, D, Normal, Trust>;
  using Result = Fields<R, D, Bend, Breadth>;

  R bend{};
  R breadth{};

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Vec<R, D> place = (1.0f / g.pitch) * separation;
    const R same_side = ramp(dot(self.normal, other.normal), -0.5f, 0.5f);  // Of a thin film.
    const R weight = other.trust * same_side * bell(g, separation);
    const R height = 0.5f * dot(self.normal + other.normal, place);
    bend += weight * dot(self.normal - other.normal, place);
    breadth += weight * (dot(place, place) - height * height);
  }

  RIADA_SHARED Result finish(const Globals&, const Self& self, const auto&) const {
    return {{self.trust * bend}, {self.trust * breadth}};
  }
};

template <class R, int D>
struct Pull {
  static constexpr std::string_view name = "tension_pull";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Emptiness, Tension, WallSlope, Flattening, Wetting, Ease, Acceleration>;
  using Other = Fields<R, D, Bend, Breadth, Tension, Normal, Trust>;
  using Result = Fields<R, D, Acceleration>;

  R bend{};
  R breadth{};
  Vec<R, D> normals;
  Vec<R, D> jostle;
  Coloring<R, D> coloring;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Distance<R> distance = distance_of(separation);
    const R weight = bell(g, separation);
    bend += weight * other.bend;
    breadth += weight * other.breadth;
    normals += (weight * other.trust) * other.normal;
    const R u = nearness(distance.value, g.inverse_radius);
    const R overlap = max(core - distance.value / g.pitch, 0.0f);
    jostle += (hardness * overlap * distance.inverse * (self.tension + other.tension)) * separation;
    coloring.add(u, self.tension - other.tension, separation);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    const R mean = clamp(R(bend / (breadth + least_trust)), -1.0f, R(sharpest));
    const Vec<R, D> slope =
        coloring.slope(g, self, self.emptiness, R(1.0f / (1.0f + surface_depth * mean)));
    const Vec<R, D> normal = distance_of(normals).inverse * normals;
    const R along = sideways + (1 - sideways) * ramp(mean, sharp, sharpest);
    const Vec<R, D> across = ((1.0f - along) * dot(slope, normal)) * normal + along * slope;

    // Young's force along a wall, at the line of contact: the tension, times what the cosine is off
    // by.
    const Distance<R> wall = distance_of(self.wall_slope);
    const Vec<R, D> toward = wall.inverse * self.wall_slope;
    const R meniscus = (-2.0f * young) * g.pitch * self.flattening * wall.value *
                       (dot(normal, toward) + self.wetting);
    const Vec<R, D> pull = ((D - 1.0f) * mean) * across;
    const Vec<R, D> force =
        pull + meniscus * (slope - dot(slope, toward) * toward) + (1.0f / g.pitch) * jostle;

    RIADA_UNROLL
    for (int a = 0; a < D; ++a) stage.add(R(static_cast<float>(a)), g.pitch / g.tension * pull[a]);
    stage.add(R(mass_slot), g.settings.blend.least_ease * inverse_or_zero(self.ease));
    stage.add(R(held_slot), max(flag<R>(dot(self.wall_slope, self.wall_slope) > 0.0f),
                                1.0f - flag<R>(self.ease > 0.0f)));
    return {{self.acceleration + (self.ease / g.pitch) * force}};
  }
};

/// The pulls on a closed surface add up to nothing, but those on its particles do not quite, and
/// would speed a drop up for ever. So while nothing holds the liquid, all of it takes the opposite
/// acceleration, which changes no flow within it.
template <class R, int D>
struct Balance {
  static constexpr std::string_view name = "tension_balance";
  using Globals = Liquid<R>;

  RIADA_SHARED static void update(Globals& g, const auto& stage) {
    const R loose = flag<R>(take_total(stage, R(held_slot)) < 0.5f);
    const R gain = loose * g.settings.blend.least_ease * g.tension / power<2>(g.pitch) *
                   inverse_or_zero(take_total(stage, R(mass_slot)));
    RIADA_UNROLL
    for (int a = 0; a < D; ++a)
      g.recoil[a] = 0.0f - gain * take_total(stage, R(static_cast<float>(a)));
  }
};

}  // namespace riada::tension
