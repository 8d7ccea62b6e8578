#pragma once

#include "physics/flock.hpp"
#include "solvers/common.hpp"

// The passes that move the solids, for every solver. A step first plans where each will be, so that
// the particles can keep clear. The fluid's load then changes the velocities, and contacts correct
// them, before the fluid's density feels them.
namespace riada {

/// The three rows of one solid.
template <class R, int D>
struct SolidRows {
  R number;
  Barrier<R, D> barrier;
  Build<R> build;
  Mover<R> mover;

  RIADA_SHARED static SolidRows read(const auto& stage, const R& k) {
    const Directory<R> directory = directory_of<R>(stage);
    return {k, row_at<Barrier<R, D>>(stage, directory.barriers, k),
            row_at<Build<R>>(stage, directory.builds, k),
            row_at<Mover<R>>(stage, directory.movers, k)};
  }

  RIADA_SHARED void write(const auto& stage) {
    const Directory<R> directory = directory_of<R>(stage);
    mover.drive(barrier.carriage, build);
    stage.write(directory.barriers.template place<Barrier<R, D>>(number), pose_of(barrier));
    stage.write(directory.movers.template place<Mover<R>>(number), mover);
  }
};

template <class R, int D>
struct PlanSolids : ForEachItem {
  static constexpr std::string_view name = "plan_solids";
  using Globals = Common<R>;

  RIADA_SHARED static void each(const Globals& g, const R& k, const auto& stage) {
    auto solid = SolidRows<R, D>::read(stage, k);
    const R& time = g.timeline.time.value;
    solid.mover.drift(g.clock.dt);
    solid.mover.follow(solid.build.translation.at(stage, time),
                       solid.build.rotation.at(stage, time));
    solid.barrier.goal = solid.mover.template goal<D>(solid.build);
    solid.write(stage);
  }
};

template <class R, int D>
struct BoundFlocks : ForEachItem {
  static constexpr std::string_view name = "bound_flocks";
  using Globals = Common<R>;

  RIADA_SHARED static void each(const Globals& g, const R& k, const auto& stage) {
    using Row = Flock<R, D>;
    const Shelf<R> shelf = directory_of<R>(stage).flocks;
    const Row old = row_at<Row>(stage, shelf, k);
    const auto far = Vec<R, D>::of([](int) { return R(Row::endless); });
    Row flock{far, R(-1.0f) * far, old.first, old.count};
    old.for_each(stage, flock, [&](Row& grown, const Barrier<R, D>& solid, const R&) {
      grown.enclose(solid.shape, {solid.shape.center, solid.carriage.axes}, g.settings.radius);
      grown.enclose(solid.shape, solid.goal, g.settings.radius);
    });
    stage.write(shelf.template place<Row>(k), flock);
  }
};

/// A fluid that does not yield answers a body's acceleration at once, with all the mass that the
/// body drags along. A lighter body would overshoot, more in each step. So it takes up a change of
/// its load only by a share (Schwarz, Kempe and Fröhlich 2015), and none of the impulse is lost. A
/// thick fluid's drag would overshoot too, and is made implicit. Both masses are generous.
template <class R, int D>
struct MoveSolids : ForEachItem {
  static constexpr std::string_view name = "move_solids";
  using Globals = Common<R>;
  static constexpr float dragged_depth = 0.3f;  // In units of the wet surface's width.
  static constexpr float fastest = 0.75f;  // In spacings a step. The fastest flow expected has 0.6.

  RIADA_SHARED static void each(const Globals& g, const R& k, const auto& stage) {
    auto solid = SolidRows<R, D>::read(stage, k);
    const Build<R>& build = solid.build;
    Mover<R>& mover = solid.mover;
    solid.barrier.shape.center = solid.barrier.goal.center;
    solid.barrier.carriage.axes = solid.barrier.goal.axes;

    const Settings<R>& settings = g.settings;
    const Matrix<R, 3> axes = mover.rotation.template axes<3>();
    mover.yield = build.yield(axes);
    const R area = take_total(stage, slot_of(k, Slot::wet)) * settings.template particle_mass<D>() /
                   (settings.rest_density * settings.radius);
    const R per_depth = area * settings.rest_density / settings.blend.least_ease;
    const R rigid = settings.rigid * flag<R>(g.clock.dt * area > 0.0f);
    const R dragged = rigid * dragged_depth * per_depth * (D == 3 ? sqrt(area) : area);
    const R share = 1.0f / (1.0f + build.agility * dragged);

    // A free-slip body has no friction, but a thick fluid resists its way through all the same.
    const R viscosity = g.thick * max(settings.viscosity, settings.blend.thickest);
    const R gripped = max(take_total(stage, slot_of(k, Slot::drag)) * drag_unit *
                              settings.template particle_mass<D>(),
                          per_depth * viscosity * g.clock.dt / settings.spacing);
    const auto& turns = mover.yield.rows;
    const Convex<R, D>& shape = solid.barrier.shape;
    const auto corner = Vec<R, D>::of([&](int a) {  // A rod may run through a period without end.
      return select(shape.period[a] > 0.0f, min(shape.outer[a], shape.period[a]), shape.outer[a]);
    });
    const R at_corner =
        build.inverse_mass + dot(corner, corner) * max(max(turns[0][0], turns[1][1]), turns[2][2]);
    const R kick = g.kick() / (1.0f + at_corner * gripped);

    const Wrench<R> sum = take_wrench(stage, k, Slot::fluid);
    const R energy = settings.template particle_mass<D>() * settings.stiffness;
    const Vec<R, 3> force = (energy / settings.radius) * sum.force;
    const Vec<R, 3> torque = energy * sum.torque + cross(mover.rotation * build.arm, force);
    mover.load = {(1.0f - share) * mover.load.force + share * force,
                  (1.0f - share) * mover.load.torque + share * torque};

    const Vec<R, 3> wobble =
        inverse_or_zero(build.inverse_moment) * cross(build.momentum(axes, mover.spin), mover.spin);
    const Vec<R, 3> acceleration = build.inverse_mass * mover.load.force + g.template gravity<3>();
    const Vec<R, 3> gain = kick * build.along(acceleration);
    const Vec<R, 3> whirl = kick * (mover.yield * (mover.load.torque + wobble));

    // A load that lags must not drive a light body on to a speed at which it would pass a wall.
    const auto within_limit = [&](const Vec<R, 3>& now, const Vec<R, 3>& change, const R& limit) {
      const R scale = min(max(limit, length(now)) * distance_of(now + change).inverse, 1.0f);
      return select(rigid * (1.0f - scale) > 0.0f, scale * (now + change) - now, change);
    };
    const R top_speed = fastest * settings.spacing * g.clock.rest_pace;
    mover.push(within_limit(mover.velocity, gain, top_speed),
               within_limit(mover.spin, whirl, top_speed * distance_of(corner).inverse));
    solid.write(stage);
  }
};

}  // namespace riada
