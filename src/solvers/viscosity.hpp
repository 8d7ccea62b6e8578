#pragma once

#include "solvers/surroundings.hpp"

// Implicit viscosity (Weiler, Koschier, Brand and Bender 2018). Its forces act along the line
// between two particles, so a thread of honey bends and turns freely. The spectrum of the system is
// known, so Chebyshev's iteration solves it: one pass a round, no dot products, and an error that
// is bounded beforehand. It starts from the last step's forces.
namespace riada::viscosity {

constexpr float remaining_error = 0.05f;  // Of the error of that start.
constexpr float spectral_margin = 2.5f;   // Over a lattice's diagonal. A lattice needs about 1.3.

/// The viscous acceleration in the last step.
template <class R, int D>
struct Stress {
  Vec<R, D> stress;
  static constexpr FieldInfo info{"viscous_acceleration", FieldInfo::Kind::kept, material_record,
                                  0};
};

/// Rounds take turns at two records. Each has a velocity and a copy of the thickness.
template <int Turn>
struct Guess {
  template <class R, int D>
  struct Speed {
    Vec<R, D> guess;
    static constexpr FieldInfo info = scratch("guess", trial_record + Turn);
  };
  template <class R, int D>
  struct Own {
    R viscosity;
    static constexpr FieldInfo info = scratch("viscosity", trial_record + Turn, last_word);
  };
};

/// The weight of a pair. The kernel's gradient over r² would make a lattice a sixth too thin in
/// shear. With this one, a lattice of the default support has the viscosity that disorder has.
template <int D>
struct Weighting {
  static constexpr float dent = D == 3 ? 0.3f : 0.6f;

  /// Of the weight × x² y², in a ball of radius 1.
  static constexpr float integral =
      D == 3 ? (2 * pi / 17325) * (1 - dent * 5 / 12) : (2 * pi / 10080) * (1 - dent * 5 / 11);

  template <class R>
  RIADA_SHARED static R at(const R& u) {
    return power<4>(u) * (1.0f - dent * u);
  }
};

/// Each weight follows from the last (Golub and Varga 1961).
template <class R>
RIADA_SHARED R next_weight(Liquid<R>& g, const R& last) {
  R next = 1.0f / (1.0f - 0.25f * power<2>(g.contraction) * last);
  g.iteration.error = g.iteration.error * 0.5f * g.contraction * next;
  return next;
}

template <class R, int D>
struct Plan {
  static constexpr std::string_view name = "plan_viscosity";
  using Globals = Liquid<R>;

  RIADA_SHARED static void update(Globals& g) {
    const Settings<R>& settings = g.settings;
    const R volume = min(settings.particle_volume * power<D>(settings.spacing), power<D>(g.pitch));
    g.shear_gain = (2 / Weighting<D>::integral) * (volume * power<D>(g.inverse_radius)) *
                   power<4>(g.inverse_radius);
    const R viscosity = max(max(settings.viscosity, settings.blend.thickest), g.least_viscosity);
    const R stiffness = spectral_margin * (1.0f + 0.5f * settings.blend.mixed) * g.kick() *
                        viscosity * g.shear_gain * power<2>(g.pitch) *
                        lattice_sum<R, D, Weight::x_squared>([&](const R& r) {
                          return Weighting<D>::at(nearness(r, R(g.pitch * g.inverse_radius)));
                        });
    g.contraction = stiffness / (2.0f + stiffness);
    g.iteration.done = 0.0f;
    g.iteration.error = g.contraction;
    g.iteration.gain = 2.0f / (2.0f + stiffness);
    g.iteration.weights[0] = 1.0f;
    g.iteration.weights[1] = next_weight(g, R(2.0f));
  }
};

template <class R, int D>
struct Continue {
  static constexpr std::string_view name = "continue_viscosity";
  using Globals = Liquid<R>;

  RIADA_SHARED static void update(Globals& g) {
    g.iteration.done = 1.0f - flag<R>(g.iteration.error > remaining_error);
    g.iteration.weights[0] = next_weight(g, g.iteration.weights[1]);
    g.iteration.weights[1] = next_weight(g, g.iteration.weights[0]);
  }
};

template <class R, int D>
struct Begin {
  static constexpr std::string_view name = "begin_viscosity";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Velocity, Stress, Thickness, Ease>;
  using Result = Fields<R, D, Guess<0>::Speed, Guess<0>::Own, Guess<1>::Speed, Guess<1>::Own>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const Vec<R, D> guess = self.velocity + (g.kick() * flag<R>(self.ease > 0.0f)) * self.stress;
    return {{guess}, {self.thickness}, {guess}, {self.thickness}};
  }
};

/// Reads one guess, and overwrites the other, which is the one before.
template <class R, int D, int Turn>
struct Round {
  using Now = typename Guess<Turn>::template Speed<R, D>;
  using Before = typename Guess<1 - Turn>::template Speed<R, D>;
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Velocity, Ease, WallDrive, WallFriction, Guess<Turn>::template Speed,
                      Guess<Turn>::template Own, Guess<1 - Turn>::template Speed>;
  using Other = Fields<R, D, Guess<Turn>::template Speed, Guess<Turn>::template Own>;
  using Result = Fields<R, D, Guess<1 - Turn>::template Speed>;

  Vec<R, D> shear;

  RIADA_SHARED void pair(const Globals& g, const Self& self, const Other& other,
                         const Vec<R, D>& separation) {
    const R u = nearness(length(separation), g.inverse_radius);
    // Layers in series add their fluidities, hence the harmonic mean.
    const R share = other.viscosity / (self.viscosity + other.viscosity);
    shear +=
        (share * Weighting<D>::at(u) * dot(other.guess - self.Now::guess, separation)) * separation;
  }

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    const R kick = g.kick();
    const Vec<R, D> acceleration =
        (2.0f * g.shear_gain * self.ease * self.viscosity) * shear + self.wall_drive;
    const Vec<R, D> wanted =
        (1.0f / (1.0f + kick * self.wall_friction)) * (self.velocity + kick * acceleration);
    const Vec<R, D>& now = self.Now::guess;
    const Vec<R, D>& before = self.Before::guess;
    return {
        {before + g.iteration.weights[Turn] * (now - before + g.iteration.gain * (wanted - now))}};
  }
};

template <class R, int D>
struct EvenRound : Round<R, D, 0> {
  static constexpr std::string_view name = "viscosity_even";
};

template <class R, int D>
struct OddRound : Round<R, D, 1> {
  static constexpr std::string_view name = "viscosity_odd";
};

template <class R, int D>
struct End {
  static constexpr std::string_view name = "end_viscosity";
  using Globals = Liquid<R>;
  using Self = Fields<R, D, Velocity, Guess<0>::Speed>;
  using Result = Fields<R, D, Velocity, Stress>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto&) const {
    return {{self.guess}, {inverse_or_zero(g.kick()) * (self.guess - self.velocity)}};
  }
};

}  // namespace riada::viscosity
