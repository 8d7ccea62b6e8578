#pragma once

#include <atomic>

#include "neighbors/search.hpp"

namespace riada {

/// The askers of so many ranks in a row are one piece of work.
struct ListChunk {
  static constexpr std::size_t askers = 512;

  /// Counting keeps the lists on a tape, if they are short. Longer ones are found again in less
  /// time than their copy would take.
  struct Tape {
    static constexpr std::size_t per_asker = 44;
    static constexpr std::size_t spare = 1024;

    bool whole;
    std::array<std::int32_t, per_asker * askers + spare> entries;
  };

  const Search& search;
  std::size_t begin;
  std::size_t end;
  Tape* tape;  ///< It may be null when counting.
};

/// Long lists are taken from `room`. Once that is spent, counts are 0.
void count_chunk(const ListChunk& chunk, std::uint32_t* counts, std::atomic<std::int64_t>& room);

void fill_chunk(const ListChunk& chunk, const std::int64_t* offsets, std::int32_t* indices);

}  // namespace riada
