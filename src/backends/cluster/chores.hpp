#pragma once

#include <variant>

#include "backends/cluster/territory.hpp"
#include "program/storage.hpp"

// What a rank does to its particles apart from the passes, each as the work for one item. The CPU
// and CUDA run the same code, and no result depends on the order of the items.
namespace riada {

/// Some places among the particles: `listed` ones, and then those from `tail` on.
struct Slots {
  const std::uint32_t* list = nullptr;
  std::uint32_t listed = 0;
  std::uint32_t tail = 0;

  [[nodiscard]] RIADA_SHARED std::uint32_t operator[](std::uint32_t k) const {
    return k < listed ? list[k] : tail + (k - listed);
  }
};

/// Where the particles are, and what they are to this rank.
struct Whereabouts {
  Record* low;
  Record* high;
  Role* roles;
  Space space;

  [[nodiscard]] RIADA_SHARED WorldTicks ticks(std::uint32_t i) const {
    return space.ticks(low[i], high[i]);
  }
};

struct Assign {
  Role* roles;
  Role role;

  RIADA_SHARED void operator()(std::uint32_t i) const { roles[i] = role; }
};

/// Moves a particle, if there are `displacements`, and gives it its role. Ghosts are let go.
struct Cast {
  Whereabouts particles;
  Slots slots;
  const Record* displacements;
  Territory interior;
  const Cut* cuts;
  int ranks;
  int rank;

  RIADA_SHARED void operator()(std::uint32_t k) const {
    const std::uint32_t i = slots[k];
    Role& role = particles.roles[i];
    if (role == Role::ghost ||
        (displacements != nullptr && displacements[i].number(0) == deletion)) {
      role = role == Role::ghost ? Role::gone : Role::deleted;
      return;
    }
    Record low = particles.low[i];
    Record high = particles.high[i];
    if (displacements != nullptr) {
      particles.space.move(low, high, displacements[i]);
      particles.low[i] = low;
      particles.high[i] = high;
    }
    const WorldTicks ticks = particles.space.ticks(low, high);
    role = interior.contains(ticks)               ? Role::interior
           : owner_of(ticks, cuts, ranks) == rank ? Role::border
                                                  : Role::leaving;
  }
};

/// Takes one of every `stride` members, at a place that follows no lattice.
struct Sample {
  Whereabouts particles;
  const std::uint32_t* members;
  std::uint32_t stride;
  WorldTicks* samples;

  RIADA_SHARED void operator()(std::uint32_t k) const {
    const auto within = static_cast<std::uint32_t>(std::uint64_t{k * 2654435769U} * stride >> 32);
    samples[k] = particles.ticks(members[k * stride + within]);
  }
};

/// Lists the particles of each group in their order. A Router calls `join(group)` for each group
/// that a particle is in. An item is a tile of particles: a first round counts each group's in each
/// tile, and once the counts are summed a second round writes the list.
template <class Router>
struct Group {
  Router router;
  std::uint32_t count;
  std::uint32_t tile_size;
  std::uint32_t tiles;
  std::uint32_t groups;
  std::uint32_t* table;  ///< A row of tiles for each group.
  std::uint32_t* list;   ///< Null in the first round.

  RIADA_SHARED void operator()(std::uint32_t tile) const {
    for (std::uint32_t group = 0; list == nullptr && group < groups; ++group)
      table[group * tiles + tile] = 0;
    const std::uint32_t end = std::min(count, (tile + 1) * tile_size);
    for (std::uint32_t i = tile * tile_size; i < end; ++i) {
      router(i, [&](std::uint32_t group) {
        const std::uint32_t place = table[group * tiles + tile]++;
        if (list != nullptr) list[place] = i;
      });
    }
  }
};

/// A group for each rank, of those that leave for it, and a last of those that were deleted.
struct ToOwners {
  Whereabouts particles;
  const Cut* cuts;
  int ranks;

  template <class Join>
  RIADA_SHARED void operator()(std::uint32_t i, const Join& join) const {
    if (particles.roles[i] == Role::leaving) join(owner_of(particles.ticks(i), cuts, ranks));
    if (particles.roles[i] == Role::deleted) join(ranks);
  }
};

/// A group for each peer, of those that it needs as ghosts.
struct ToPeers {
  Whereabouts particles;
  const Territory* reaches;
  std::uint32_t peers;

  template <class Join>
  RIADA_SHARED void operator()(std::uint32_t i, const Join& join) const {
    if (particles.roles[i] != Role::border) return;
    const WorldTicks ticks = particles.ticks(i);
    for (std::uint32_t peer = 0; peer < peers; ++peer) {
      if (reaches[peer].contains(ticks)) join(peer);
    }
  }
};

/// The interior, and then the border.
struct ByRole {
  const Role* roles;

  template <class Join>
  RIADA_SHARED void operator()(std::uint32_t i, const Join& join) const {
    if (roles[i] < Role::ghost) join(static_cast<std::uint32_t>(roles[i]));
  }
};

/// `to[k]` becomes `from[index[k]]`, or without an index `from[k × stride]`.
struct Pick {
  std::uint32_t* to;
  const std::uint32_t* from;
  const std::uint32_t* index;
  std::uint32_t stride;

  RIADA_SHARED void operator()(std::uint32_t k) const {
    to[k] = from[index != nullptr ? index[k] : k * stride];
  }
};

/// Copies some words of a particle to a message, or back.
struct Ferry {
  Columns columns;
  Slots slots;
  std::array<std::uint8_t, 4 * most_records> words;
  std::uint32_t width;
  std::uint32_t* message;
  bool packs;

  RIADA_SHARED void operator()(std::uint32_t k) const {
    const std::uint32_t i = slots[k];
    std::uint32_t* const row = message + std::size_t{k} * width;
    for (std::uint32_t nth = 0; nth < width; ++nth) {
      std::uint32_t& word = columns[words[nth] / 4][i].words[words[nth] % 4];
      if (packs)
        row[nth] = word;
      else
        word = row[nth];
    }
  }
};

/// Moves an amount into a sum.
struct Absorb {
  Sum* sums;
  Sum* amounts;

  RIADA_SHARED void operator()(std::uint32_t slot) const {
    sums[slot] += amounts[slot];
    amounts[slot] = 0;
  }
};

struct Chore {
  std::variant<Assign, Cast, Sample, Group<ToOwners>, Group<ToPeers>, Group<ByRole>, Pick, Ferry,
               Absorb>
      work;
};

}  // namespace riada
