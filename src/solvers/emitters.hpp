#pragma once

#include "physics/signal.hpp"
#include "solvers/common.hpp"

// Time, gravity that varies with it, and the emitters. All solvers share these passes.
namespace riada {

/// An emitter adds a layer of particles whenever the last one has moved on by `pitch`.
template <class R>
struct Nozzle {
  R travel;
  R first_serial;  ///< Among the particles that are added in this step.
  R due;
  R speed;
  Signal<R> speeds;
  R start;
  R stop;
  R pitch;
  R first_point;  ///< The record of the first place in a layer.
  R points;
  Vec<R, 3> direction;
  R material;
};

/// Emitter k has zone k.
template <class R, int D>
struct BeginStep {
  static constexpr std::string_view name = "begin_step";
  using Globals = Common<R>;

  RIADA_SHARED static void update(Globals& g, const auto& stage) {
    const Directory<R> directory = directory_of<R>(stage);
    const R dt = g.clock.dt;
    const R from = g.timeline.time.value;
    const R middle = from + 0.5f * dt;
    g.timeline.time += dt;
    g.timeline.gravity = stage.template read<Signal<R>>(directory.gravity).at(stage, from).value;

    const auto run = [&](R& due, Nozzle<R> nozzle, const R& k) {
      const R open = flag<R>(min(middle - nozzle.start, nozzle.stop - middle) > 0.0f);
      const R fits = flag<R>(due + nozzle.points < g.room + 1.0f);
      nozzle.speed = open * fits * max(nozzle.speeds.at(stage, middle).value[0], 0.0f);
      nozzle.travel += nozzle.speed * dt;
      const R layers = flag<R>(nozzle.travel > nozzle.pitch) * fits;
      nozzle.travel = nozzle.travel - layers * nozzle.pitch;
      nozzle.first_serial = due;
      nozzle.due = layers * nozzle.points;
      due += nozzle.due;
      stage.write(directory.nozzles.template place<Nozzle<R>>(k), nozzle);
      stage.write(directory.zones.template place<ZoneRow<R, D>>(k), nozzle.speed);
    };
    g.timeline.due = fold<Nozzle<R>>(stage, directory.nozzles, R(0.0f), run);
  }
};

template <class R, int D>
struct Emit {
  static constexpr std::string_view name = "emit";
  using Globals = Common<R>;
  using Self = Fields<R, D, Serial>;
  using Result = Fields<R, D, Velocity, Displacement, MaterialNumber>;

  RIADA_SHARED Result finish(const Globals&, const Self& self, const auto& stage) const {
    const auto place = [&](Result& born, const Nozzle<R>& nozzle, const R&) {
      const R nth = self.serial - nozzle.first_serial;
      const auto own = min(nth + 1.0f, nozzle.due - nth) > 0.0f;
      const Vec<R, D> direction = leading<D>(nozzle.direction);
      const Vec<R, D> point =
          leading<D>(stage.look_record(select(own, nozzle.first_point + nth, 0.0f)));
      born.displacement = select(own, point + nozzle.travel * direction, born.displacement);
      born.velocity = select(own, nozzle.speed * direction, born.velocity);
      born.material = select(own, nozzle.material, born.material);
    };
    return fold<Nozzle<R>>(stage, directory_of<R>(stage).nozzles, Result(), place);
  }
};

}  // namespace riada
