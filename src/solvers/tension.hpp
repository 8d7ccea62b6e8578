#pragma once

#include "solvers/surroundings.hpp"

// Surface tension as a continuum surface force (Brackbill, Kothe and Zemach 1992): the curvature
// times the gradient of a colour. The colour is the tension itself, and 0 in the air, so between
// two liquids their difference acts (Antonoff's rule). The gradient is the one that pressure uses,
// and a drop's pressure balances it exactly.
namespace riada::tension {

constexpr float surface_depth = 0.5f;  // From the outer particles to the surface, in spacings.
constexpr float wall_blur = 1.9f;      // A wall hides this times its cover of a slope toward it.
constexpr float least_trust = 0.01f;   // With less around it, a particle is not near a surface.
constexpr float thin_fill = 0.7f;      // A kernel that is less full is in a rim or a speck,
constexpr float thin_bend = 3;         // which is more bent than its normals tell, in 1 / spacing.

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

template <class R, int D>
struct ColorSlope {
  Vec<R, D> color_slope;
  static constexpr FieldInfo info = scratch("color_slope", work_record);
};

/// The share of the kernel beside the walls that holds liquid.
template <class R, int D>
struct Fullness {
  R fullness;
  static constexpr FieldInfo info = scratch("fullness", work_record, last_word);
};

template <class R, int D>
struct Outline {
  static constexpr std::string_view name = "tension_outline";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Tension, Cover, WallSlope>;
  using Other = Fields<R, D, Tension>;
  using Result = Fields<R, D, Normal, Trust, ColorSlope, Fullness>;

  R crowd{};
  Vec<R, D> crowding;
  Vec<R, D> contrast;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R u = nearness(length(separation), g.inverse_radius);
    const R shape = Wendland<D>::gradient_shape(u);
    crowd += Wendland<D>::shape(u);
    crowding += shape * separation;
    contrast += (shape * (self.tension - other.tension)) * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R fullness = min(g.crowd_gain * crowd / max(1.0f - self.cover, 0.1f), 1.0f);
    // The air has no particles to bear its half of the force.
    const Vec<R, D> airy = (2.0f * self.tension * (1.0f - g.settings.sealed)) *
                           (fullness * self.wall_slope - g.gradient_gain * crowding);
    const Vec<R, D> between = g.gradient_gain * contrast;

    Vec<R, D> slope = between + ramp(R(1.0f - fullness), 0.02f, 0.08f) * airy;
    const Vec<R, D> wall = distance_of(self.wall_slope).inverse * self.wall_slope;
    slope += (dot(slope, wall) * (1.0f / max(1.0f - wall_blur * self.cover, 0.35f) - 1.0f)) * wall;
    // Lengths are taken in a unit that keeps their squares within a float.
    const Distance<R> size = distance_of((g.pitch * inverse_or_zero(g.tension)) * slope);
    const R scale = g.pitch * inverse_or_zero(g.tension) * size.inverse;
    return {{(0.0f - scale) * slope}, {size.value}, {between + airy}, {fullness}};
  }
};

/// The curvature is the slope of a straight line through the neighbours' normals and places.
template <class R, int D>
struct Bend {
  static constexpr std::string_view name = "tension_bend";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Normal, ColorSlope, Fullness, WallSlope, Wetting, Ease, Acceleration>;
  using Other = Fields<R, D, Normal, Trust>;
  using Result = Fields<R, D, Acceleration>;

  R weights{};
  Vec<R, D> normals;
  Vec<R, D> places;
  R products{};
  R spread{};

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const Vec<R, D> place = (0.0f - g.inverse_radius) * separation;
    const R squared = dot(place, place);
    const R facing =
        clamp(R(dot(self.normal, other.normal) + 0.5f), 0.0f, 1.0f);  // Not a film's back.
    const R weight = other.trust * facing * power<2>(R(max(1.0f - squared, 0.0f)));
    const R height = dot(other.normal, place);
    weights += weight;
    normals += weight * other.normal;
    places += weight * place;
    products += weight * height;
    spread += weight * (squared - height * height);
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R scale = inverse_or_zero(weights);
    const Vec<R, D> normal = scale * normals;
    const Vec<R, D> place = scale * places;
    const R height = dot(normal, place);
    const R variance =
        scale * spread - dot(place, place) + power<2>(R(height * distance_of(normal).inverse));
    const R step = g.pitch * g.inverse_radius;
    R bend = clamp(R(step * (scale * products - height) / max(variance, 0.03f)), -1.0f, 1.0f);
    bend = bend * weights / (weights + least_trust);
    bend = (D - 1.0f) * bend / (1.0f + surface_depth * ramp(self.fullness, 0.99f, 0.95f) * bend) +
           thin_bend * max(thin_fill - self.fullness, 0.0f);

    // Young's force at the contact line: the tension, times what the cosine is off by.
    const R meniscus =
        -2.0f * (dot(self.normal, self.wall_slope) + self.wetting * length(self.wall_slope));
    return {{self.acceleration + (self.ease * (bend / g.pitch + meniscus)) * self.color_slope}};
  }
};

}  // namespace riada::tension
