#pragma once

#include "solvers/common.hpp"
#include "solvers/lattice_sum.hpp"

// What wcsph and dfsph share: the kernel's constants, the fields of pressure, and explicit
// viscosity. Below, h is half the radius.
namespace riada {

constexpr float mach_number = 0.11f;            // Of the fastest flow expected.
constexpr float artificial_viscosity = 0.015f;  // Monaghan's alpha. Real viscosity replaces it.
constexpr float capillary_step = 0.4f;          // In units of sqrt(rho dx³ / sigma).
constexpr float capillary_suction = 0.5f;       // In units of sigma / dx.
constexpr float capillary_damping =
    0.03f;                                // The least viscosity, in units of sqrt(sigma dx / rho).
constexpr float viscous_suction = 0.25f;  // In units of mu U / dx.
constexpr float stiffest_viscosity = 5e4f;  // In explicit steps. Beyond, floats lose the solve.

/// The spacing at rest over that at the start, as far as the kernel's constants follow it.
template <class R>
RIADA_SHARED R relative_pitch(const R& particle_volume, int dimensions) {
  return 1.0f + (clamp(particle_volume, 0.7f, 1.3f) - 1.0f) / static_cast<float>(dimensions);
}

template <class R>
struct Liquid : Common<R> {
  R inverse_radius;
  R pitch;  ///< The spacing at rest.
  R sound_speed;
  R flow_speed;     ///< The fastest expected.
  R gradient_gain;  ///< V grad W = -gain × shape × separation.
  R wall_gain;      ///< Makes a wall push as the missing half of the lattice would.
  R crowd_gain;
  R cover_gain;
  R steepness;
  R damping_gain;
  R drag_gain;
  R shear_gain;       ///< This and the next are the viscous solve's.
  R contraction;      ///< By which a plain round would shrink the error.
  R wall_damping;     ///< m/s, for motion across a wall.
  R longest_shift;    ///< In h² a step.
  R tension;          ///< The greatest, over the density.
  R suction;          ///< The pull that the liquid bears, as p / rho.
  R least_viscosity;  ///< The artificial one.
  R viscous_pace;     ///< What is left of it, if `thick`.
  Vec<R, 3> recoil;   ///< See tension::Balance.

  template <int D, Weight W>
  [[nodiscard]] RIADA_SHARED R gradient_sum() const {
    return lattice_sum<R, D, W>([&](const R& r) {
      return Wendland<D>::gradient_shape(nearness(r, R(pitch * inverse_radius)));
    });
  }

  /// All but `wall_damping`, `longest_shift` and the clock. Returns the pace of the fastest wave:
  /// that of the method's own, which has `speed` times that of sound, or that of a ripple.
  template <int D>
  RIADA_SHARED R derive(const R& speed) {
    const Settings<R>& settings = this->settings;
    inverse_radius = 1.0f / settings.radius;
    sound_speed = sqrt(settings.stiffness);
    flow_speed = mach_number * sound_speed * settings.briskness;
    pitch = settings.spacing * relative_pitch(settings.particle_volume, D);
    const R volume = settings.particle_volume * power<D>(R(settings.spacing / pitch));
    const R step = pitch * inverse_radius;

    // On the lattice, the gradient of a linear field comes out exact.
    const R moment = gradient_sum<D, Weight::x_squared>();
    const auto half_way = PlaneCut<R>::at(0.5f * step);
    gradient_gain = min(volume, 1.0f) / (moment * power<2>(pitch));
    wall_gain = gradient_sum<D, Weight::positive_x>() / (moment * step * half_way.on);
    const auto kernel = [&](const R& r) { return Wendland<D>::shape(nearness(r, step)); };
    const R full = lattice_sum<R, D, Weight::one>(kernel);
    crowd_gain = volume / full;
    cover_gain = lattice_sum<R, D, Weight::beyond>(kernel) / (full * half_way.beyond);
    steepness = settings.rigid / half_way.beyond;

    const R viscosity = max(settings.viscosity, settings.blend.thickest);
    tension = max(settings.tension, settings.blend.tautest) / settings.rest_density;
    const R ripple_pace = sqrt(tension * settings.blend.greatest_ease / power<3>(pitch));
    R pace = max(speed * sound_speed * inverse_radius, ripple_pace / capillary_step);
    viscous_pace = 2.0f * viscosity * gradient_gain * gradient_sum<D, Weight::one>();
    const R thick = this->thick =
        settings.staged * max(settings.blend.mixed, flag<R>(viscous_pace > pace));
    viscous_pace = select(thick > 0.0f, viscous_pace / stiffest_viscosity, viscous_pace);
    suction = capillary_suction * tension / pitch +
              thick * viscous_suction * viscosity * flow_speed / pitch;

    least_viscosity = max((artificial_viscosity / (4 * (D + 2))) * settings.radius * sound_speed,
                          capillary_damping * sqrt(tension * pitch));
    const R explicit_gain = (1.0f - thick) * gradient_gain;
    damping_gain = 2.0f * (D + 2) * max(least_viscosity - settings.viscosity, 0.0f) * explicit_gain;
    drag_gain = 2.0f * settings.viscosity * explicit_gain;
    return pace;
  }
};

/// rho / rho0 - 1, before the particle's last move.
template <class R, int D>
struct Compression {
  R compression;
  static constexpr FieldInfo info{"compression", FieldInfo::Kind::kept, velocity_record, last_word};
};

/// The same after it.
template <class R, int D>
struct NewCompression {
  R new_compression;
  static constexpr FieldInfo info{"new_compression", FieldInfo::Kind::scratch, displacement_record,
                                  last_word};
};

/// p / (1 + compression)², over the density of the first material, in m²/s².
template <class R, int D>
struct Load {
  R load;
  static constexpr FieldInfo info{"load", FieldInfo::Kind::scratch, low_record, last_word};
};

/// The fields of a pass for any scene, or without the material those of one for a plain scene.
template <bool Rich, class R, int D, template <class, int> class... Field>
using FieldsIf =
    std::conditional_t<Rich, Fields<R, D, Field..., MaterialNumber>, Fields<R, D, Field...>>;

/// Only a particle that is in touch with its neighbours bears a pull.
template <class R>
RIADA_SHARED R suction_at(const Liquid<R>& g, const R& closeness) {
  return g.suction * ramp(closeness, -0.1f, -0.03f);
}

/// The sums over a particle's neighbours that tell how they lie and move.
template <class R, int D>
struct Stirring {
  R crowd{};
  Vec<R, D> drag;     ///< Physical viscosity (Morris, Fox and Zhu 1997).
  Vec<R, D> damping;  ///< Artificial viscosity (Monaghan and Gingold 1983).
  R greatest{};       ///< The largest rate of approach or retreat, weighted by nearness.

  RIADA_SHARED void add(const Vec<R, D>& relative, const Vec<R, D>& separation,
                        const Distance<R>& distance, const R& u) {
    const R shape = Wendland<D>::gradient_shape(u);
    const R approach = dot(relative, separation);
    crowd += Wendland<D>::shape(u);
    drag += shape * relative;
    damping += (shape * approach * power<2>(distance.inverse)) * separation;
    greatest = max(greatest, u * abs(approach));
  }

  [[nodiscard]] RIADA_SHARED Vec<R, D> acceleration(const Liquid<R>& g) const {
    return g.drag_gain * drag + g.damping_gain * damping;
  }

  /// About the largest relative speed.
  [[nodiscard]] RIADA_SHARED R speed(const Liquid<R>& g) const {
    return 4.0f * greatest * g.inverse_radius;
  }
};

template <class R, int D, bool Rich>
struct ReportOf {
  using Globals = Liquid<R>;
  using Self = FieldsIf<Rich, R, D, NewCompression, Load>;
  using Result = Fields<R, D, Density, Pressure, Bulk>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& stage) const {
    // A kernel that reaches into the air sums to less, but the liquid is no thinner there.
    const R ratio =
        1.0f + max(self.new_compression, 0.0f - max(g.settings.sealed, 1.0f - g.settings.rigid));
    const R density = g.settings.rest_density * ratio;
    return {{density / g.matter(stage, self).ease}, {self.load * density * ratio}, {1.0f / ratio}};
  }
};

template <class R, int D>
struct Report : ReportOf<R, D, true> {
  static constexpr std::string_view name = "report";
};

template <class R, int D>
struct PlainReport : ReportOf<R, D, false> {
  static constexpr std::string_view name = "plain_report";
};

}  // namespace riada
