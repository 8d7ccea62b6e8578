#pragma once

#include <atomic>

#include "neighbors/search.hpp"

namespace riada {

/// The askers of so many ranks in a row are one piece of work.
struct ListChunk {
  static constexpr std::size_t askers = 512;

  /// Counting keeps the lists on a tape for the filling, unless they are longer than this.
  static constexpr std::size_t most_taped = 96;
  static constexpr std::size_t spare = 1024;
  static constexpr std::size_t tape_size = most_taped * askers + spare;

  const Search& search;
  std::size_t begin;
  std::size_t end;
};

/// Returns where the lists end on the tape, or null if they are not on it. Long lists are taken
/// from `room`. Once that is spent, counts are 0.
std::int32_t* count_chunk(const ListChunk& chunk, std::int32_t* tape, std::uint32_t* counts,
                          std::atomic<std::int64_t>& room);

/// Without a tape, it searches again.
void fill_chunk(const ListChunk& chunk, const std::int32_t* tape, const std::int64_t* offsets,
                std::int32_t* indices);

}  // namespace riada
