#pragma once

#include "physics/vec.hpp"

namespace riada {

/// A vector and its rate of change.
template <class R>
struct Reading {
  Vec<R, 3> value;
  Vec<R, 3> rate;
};

/// A vector over time: a constant, a sine, and a table. Each row of the table is two records: its
/// value and time, and its slope. Between rows it is Hermite's cubic.
template <class R>
struct Signal {
  Vec<R, 3> constant;
  Vec<R, 3> amplitude;
  R frequency;
  R phase;  ///< In turns.
  R first;  ///< The table's first record.
  R rows;
  R halvings;  ///< That a search for a time takes.

  [[nodiscard]] RIADA_SHARED Reading<R> at(const auto& stage, const R& time) const {
    const R turns = frequency * time + phase;
    Reading<R> reading{constant + sine(turns) * amplitude,
                       (2 * pi * frequency * cosine(turns)) * amplitude};
    only_where(rows > 0.0f, reading, [&] {
      const Reading<R> more = from_table(stage, time);
      reading = {reading.value + more.value, reading.rate + more.rate};
    });
    return reading;
  }

 private:
  [[nodiscard]] RIADA_SHARED Reading<R> from_table(const auto& stage, const R& time) const {
    Vec<R, 2> span{{R(0.0f), rows - 1.0f}};
    repeat(halvings, span, [&](const R&) {
      const R middle = floor(0.5f * (span[0] + span[1]));
      const auto before =
          (span[1] - span[0] - 1.0f) * (stage.look(first + 2.0f * middle, R(3.0f)) - time) > 0.0f;
      span = {{select(before, span[0], middle), select(before, middle, span[1])}};
    });
    const auto part = [&](int end, float record) {
      return leading<3>(stage.look_record(first + 2.0f * span[end] + record));
    };
    const R from = stage.look(first + 2.0f * span[0], R(3.0f));
    const R length = max(stage.look(first + 2.0f * span[1], R(3.0f)) - from, 1e-20f);
    const R s = clamp(R((time - from) / length), 0.0f, 1.0f);
    const Vec<R, 3> mean = (1.0f / length) * (part(1, 0) - part(0, 0));
    const Vec<R, 3> bend = R(3.0f) * mean - R(2.0f) * part(0, 1) - part(1, 1);
    const Vec<R, 3> twist = part(0, 1) + part(1, 1) - R(2.0f) * mean;
    const R within = flag<R>(abs(time - from - 0.5f * length) < 0.5001f * length);
    return {part(0, 0) + (s * length) * (part(0, 1) + s * (bend + s * twist)),
            within * (part(0, 1) + s * (R(2.0f) * bend + (3.0f * s) * twist))};
  }
};

}  // namespace riada
