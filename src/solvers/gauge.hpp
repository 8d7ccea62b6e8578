#pragma once

#include "solvers/common.hpp"

namespace riada {

/// The sum of V W at a gauge: 1 within the fluid, a half at its surface.
template <class R, int D>
struct Fill {
  R fill;
  static constexpr FieldInfo info{"fill", FieldInfo::Kind::scratch, report_record, 2};
};

/// Interpolates the fluid at a gauge (Shepard 1968). In air its readings fade to 0.
template <class R, int D>
struct ReadGauge {
  static constexpr std::string_view name = "read_gauge";
  using Globals = Common<R>;
  using Self = Fields<R, D>;
  using Other = Fields<R, D, Velocity, Bulk, Pressure>;
  using Result = Fields<R, D, Velocity, Pressure, Fill>;

  R weights{};
  R pressure{};
  Vec<R, D> velocity;

  RIADA_SHARED void pair(const Globals& globals, const Self&, const Other& other,
                         const Vec<R, D>& separation) {
    const R u = nearness(length(separation), R(1.0f / globals.settings.radius));
    const R weight = Wendland<D>::shape(u) * other.bulk;
    weights += weight;
    pressure += weight * other.pressure;
    velocity += weight * other.velocity;
  }

  RIADA_SHARED Result finish(const Globals& globals, const Self&, const auto&) const {
    constexpr float least_fill = 0.05f;
    const Settings<R>& settings = globals.settings;
    const R volume =
        settings.particle_volume * Wendland<D>::constant(R(settings.radius / settings.spacing));
    const R fill = volume * weights;
    const R scale = volume / max(fill, least_fill);
    return {{scale * velocity}, {scale * pressure}, {fill}};
  }
};

}  // namespace riada
