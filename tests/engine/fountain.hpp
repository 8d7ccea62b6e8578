#pragma once

#include "program/storage.hpp"

// Small passes that try out what a Program can do: each round may add a row of particles.
namespace riada::fountain {

template <class R>
struct Globals {
  R room;
  R radius;
  R row_length;
  R row_spacing;
  R rounds_left;
  R odd;
  R done;
  R rows;
  R most_neighbors;
};

enum Word { radius = 1, row_length, row_spacing, rounds_left, odd, done, rows, most_neighbors };

template <class R, int D>
struct NextRound {
  static constexpr std::string_view name = "next_round";
  using Globals = fountain::Globals<R>;

  RIADA_SHARED static void update(Globals& g) {
    g.rows += g.odd;
    g.odd = 1.0f - g.odd;
    g.rounds_left = g.rounds_left - 1.0f;
    g.done = flag<R>(min(g.rounds_left, g.room - g.row_length + 1.0f) < 0.5f);
  }
};

template <class R, int D>
struct PlaceRow {
  static constexpr std::string_view name = "place_row";
  using Globals = fountain::Globals<R>;
  using Self = Fields<R, D, Serial>;
  using Result = Fields<R, D, Displacement>;

  RIADA_SHARED Result finish(const Globals& g, const Self& self, const auto& /*barriers*/) const {
    return {{{{self.serial * g.row_spacing, g.rows}}}};
  }
};

template <class R, int D>
struct MostNeighbors {
  R count;
  static constexpr FieldInfo info{"most_neighbors", FieldInfo::Kind::maximum, 0, most_neighbors};
};

/// Counts the particles within the radius, and leaves them where they are.
template <class R, int D>
struct Count {
  static constexpr std::string_view name = "count";
  using Globals = fountain::Globals<R>;
  using Self = Fields<R, D>;
  using Other = Fields<R, D>;
  using Result = Fields<R, D, Displacement, Density, MostNeighbors>;

  R count{};

  RIADA_SHARED void pair(const Globals& g, const Self&, const Other&, const Vec<R, D>& separation) {
    count += flag<R>(length(separation) < g.radius);
  }
  RIADA_SHARED Result finish(const Globals&, const Self&, const auto& /*barriers*/) const {
    return {{Vec<R, D>()}, {count}, {count}};
  }
};

using Passes = PassList<NextRound, PlaceRow, Count>;

std::unique_ptr<Executor> on_cpu(const Layout& layout);
std::unique_ptr<Executor> on_cuda(const Layout& layout);

}  // namespace riada::fountain
