#pragma once

#include "solvers/bodies.hpp"

namespace riada {

/// Points just inside each free body are kept clear of the other solids, by impulses with Coulomb's
/// friction and no bounce. Each point acts as if it bore only its share of the body, which lets
/// all act at once (Tonge, Benevolenski and Voroshilov 2012). So they are counted first.
template <class R, int D, bool Counts>
struct Contacts : ForEachItem {
  static constexpr float skin = 0.5f;    // In spacings. The points lie half of that inside.
  static constexpr float easing = 0.3f;  // The share of the gap that a step may close.
  static constexpr float friction = 0.5f;
  static constexpr float ejection = 0.05f;  // In speeds of sound, for solids that overlap.
  using Globals = Common<R>;

  struct Touch {
    R gap;
    Vec<R, D> normal;  ///< Toward the body.

    RIADA_SHARED void take_nearer(const R& other_gap, const Vec<R, D>& other_normal) {
      *this = {min(gap, other_gap), select(other_gap < gap, other_normal, normal)};
    }
  };

  /// A body is on the side of a convex container that its centre is on.
  RIADA_SHARED static Touch touch_convex(const Barrier<R, D>& barrier, const Vec<R, D>& point,
                                         const Vec<R, D>& center) {
    const Sighting<R, D> seen = barrier.shape.sight(point);
    Touch inner{R(1e30f), {}};
    RIADA_UNROLL
    for (int k = 0; k < D; ++k)
      inner.take_nearer(0.0f - seen.bearings[k].excess, seen.bearings[k].normal);
    const R side =
        select(barrier.hollow * barrier.shape.sight(center).distance < 0.0f, R(-1.0f), 1.0f);
    return {side * seen.distance, side * select(seen.distance > 0.0f, seen.normal, inner.normal)};
  }

  RIADA_SHARED static Touch touch(const auto& stage, const Barrier<R, D>& barrier,
                                  const Vec<R, D>& offset, const Vec<R, D>& arm) {
    const Matrix<R, D>& axes = barrier.carriage.axes;
    Touch found{R(1e9f), {}};
    barrier.by_kind(
        found, [&] { found = touch_convex(barrier, axes * offset, axes * (offset - arm)); },
        [&] {
          const Fence<R, D> fence = fence_at(stage, barrier.facets, axes * offset);
          RIADA_UNROLL
          for (int k = 0; k < D; ++k)
            found.take_nearer(select(fence.found > 0.0f, fence.planes.gaps[k], 1e9f),
                              fence.planes.normals[k]);
        });
    return {found.gap, axes.undo(found.normal)};
  }

  /// One of the two solids at a contact.
  struct Party {
    R number;
    Build<R> build;
    Mover<R> mover;
    Vec<R, 3> arm;  ///< From its centre to the contact.

    RIADA_SHARED static Party read(const auto& stage, const R& k) {
      const Directory<R> directory = directory_of<R>(stage);
      return {k, row_at<Build<R>>(stage, directory.builds, k),
              row_at<Mover<R>>(stage, directory.movers, k), Vec<R, 3>()};
    }

    [[nodiscard]] RIADA_SHARED Vec<R, 3> velocity() const {
      return mover.stance.velocity + cross(mover.stance.spin, arm);
    }

    /// The speed along a direction that a unit of impulse there would bring, from every contact.
    [[nodiscard]] RIADA_SHARED R give(const auto& stage, const Vec<R, 3>& direction) const {
      const Vec<R, 3> lever = cross(arm, direction);
      return stage.total(slot_of(number, Slot::touches)) *
             (build.inverse_mass * dot(direction, build.along(direction)) +
              dot(lever, mover.yield * lever));
    }

    /// It is summed as a change of velocity, in speeds of sound.
    RIADA_SHARED void receive(const auto& stage, const Globals& g, const Vec<R, 3>& impulse) const {
      add_force(stage, number, Slot::contact,
                (build.inverse_mass * inverse_sqrt(g.settings.stiffness)) * impulse,
                (1.0f / g.settings.radius) * arm);
    }
  };

  /// A light body hands on only a little of a heavy one's push in a step. As it is `crushed`, from
  /// 0 to 1, the heavy one comes to yield as if they were equal, since something holds the other.
  RIADA_SHARED static void push_apart(const auto& stage, const Globals& g, const Party& body,
                                      const Party& other, const Vec<R, 3>& normal, const R& excess,
                                      const R& crushed) {
    const auto impulse_for = [&](const R& speed, const Vec<R, 3>& direction) {
      const R give = body.give(stage, direction) + other.give(stage, direction);
      return speed / max(give, 0.1f * body.build.inverse_mass);
    };
    const Vec<R, 3> relative = body.velocity() - other.velocity();
    const Vec<R, 3> slip = relative - dot(relative, normal) * normal;
    const Vec<R, 3> along = distance_of(slip).inverse * slip;
    const R pressing = impulse_for(excess, normal);
    const Vec<R, 3> impulse =
        pressing * normal - min(friction * pressing, impulse_for(length(slip), along)) * along;
    const auto gain = [&](const Party& party, const Party& opposite) {
      const R own = max(party.give(stage, normal), party.build.inverse_mass);
      return 1.0f +
             0.5f * crushed * max(opposite.give(stage, normal) * inverse_or_zero(own) - 1.0f, 0.0f);
    };
    body.receive(stage, g, gain(body, other) * impulse);
    other.receive(stage, g, (0.0f - gain(other, body)) * impulse);
  }

  RIADA_SHARED static void each(const Globals& g, const R& item, const auto& stage) {
    const Vec<R, 4> point = stage.look_record(directory_of<R>(stage).contact_points + item);
    Party body = Party::read(stage, point[3]);
    body.arm = body.mover.stance.rotation * leading<3>(point);
    const Vec<R, D> position = leading<D>(body.mover.stance.center + body.arm);
    const R dt = max(g.clock.dt, 1e-20f);
    // Fast enough to bear its weight, and too slow to make it jump.
    const R parting =
        5.0f * dt * length(g.template gravity<D>()) + 1e-3f * sqrt(g.settings.stiffness);

    const auto meet = [&](Nothing& nothing, const Barrier<R, D>& barrier, const R& k) {
      const Vec<R, D> offset = barrier.shape.offset_of(position);
      const R room = g.settings.radius - barrier.shape.clearance(barrier.carriage.axes * offset);
      only_where(abs(k - body.number) * room > 0.0f, nothing, [&] {
        const Touch found = touch(stage, barrier, offset, leading<D>(body.arm));
        Party other = Party::read(stage, k);
        other.arm = widened(offset) + other.mover.stance.rotation * other.build.arm;
        const Vec<R, 3> normal = widened(found.normal);
        // Under a pile `parting` is too slow, so solids that overlap part ever faster.
        const R overlap = 0.5f * skin - found.gap / g.settings.spacing;
        const R urge = ejection * sqrt(g.settings.stiffness) * ramp(overlap, 0.0f, 0.3f);
        const R allowed =
            max(easing * (found.gap - skin * g.settings.spacing) / dt, 0.0f - parting - urge);
        const R approach = dot(other.velocity() - body.velocity(), normal);
        const R excess = approach - allowed;
        only_where(excess > 0.0f, nothing, [&] {
          if constexpr (Counts) {
            stage.add(slot_of(body.number, Slot::touches), R(1.0f));
            stage.add(slot_of(k, Slot::touches), R(1.0f));
          } else {
            const R crushed = ramp(R(overlap + approach * dt / g.settings.spacing), 0.05f, 0.2f);
            push_apart(stage, g, body, other, normal, excess, crushed);
          }
        });
      });
    };
    fold_barriers(stage, position, 0.0f, Nothing{}, meet);
  }
};

template <class R, int D>
struct CountContacts : Contacts<R, D, true> {
  static constexpr std::string_view name = "count_contacts";
};

template <class R, int D>
struct SumContacts : Contacts<R, D, false> {
  static constexpr std::string_view name = "sum_contacts";
};

template <class R, int D>
struct ApplyContacts : ForEachItem {
  static constexpr std::string_view name = "apply_contacts";
  using Globals = Common<R>;

  RIADA_SHARED static void each(const Globals& g, const R& k, const auto& stage) {
    auto solid = SolidRows<R, D>::read(stage, k);
    const Wrench<R> sum = take_wrench(stage, k, Slot::contact);
    stage.clear(slot_of(k, Slot::touches));
    const R speed = sqrt(g.settings.stiffness);
    const R unit = speed * g.settings.radius * inverse_or_zero(solid.build.inverse_mass);
    solid.mover.push(speed * solid.build.along(sum.force), solid.mover.yield * (unit * sum.torque));
    solid.write(stage);
  }
};

}  // namespace riada
