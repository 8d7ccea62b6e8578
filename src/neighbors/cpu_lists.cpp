#include "neighbors/cpu_lists.hpp"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neighbors/cpu_lists.cpp"
#include <hwy/foreach_target.h>

#include "neighbors/cpu_party-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace riada::HWY_NAMESPACE {

HWY_INLINE std::int32_t* room_for(const Party& party, std::vector<std::int32_t>& scratch) {
  if (scratch.size() < party.most_entries()) scratch.resize(2 * party.most_entries());
  return scratch.data();
}

/// The cache lines of a short list.
HWY_INLINE void prefetch(const std::int32_t* list) {
  for (int line = 0; line < 3; ++line) __builtin_prefetch(list + 16 * line, 1);
}

HWY_FLATTEN std::int32_t* count(const ListChunk& chunk, std::int32_t* tape, std::uint32_t* counts,
                                std::atomic<std::int64_t>& room) {
  constexpr std::int64_t report_every = 1 << 18;
  const Spot* const askers = chunk.search.askers;
  Party party(chunk.search);
  std::vector<std::int32_t> scratch;
  bool taping = tape != nullptr;
  std::size_t taped = 0;
  std::int64_t found = 0;
  std::size_t rank = chunk.begin;
  while (rank < chunk.end && room.load(std::memory_order_relaxed) >= 0) {
    for (const std::size_t end = party.form(rank, chunk.end); rank < end; ++rank) {
      taping = taping && taped + party.most_entries() <=
                             ListChunk::most_taped * (rank - chunk.begin) + ListChunk::spare;
      std::int32_t* const list = taping ? tape + taped : room_for(party, scratch);
      prefetch(list + 256);
      const std::uint32_t length = party.list(askers[rank], list) - list;
      counts[askers[rank].id] = length;
      taped += length;
      found += length;
    }
    if (found > report_every) room -= std::exchange(found, 0);
  }
  for (; rank < chunk.end; ++rank) counts[askers[rank].id] = 0;
  return taping ? tape + taped : nullptr;
}

HWY_FLATTEN void fill(const ListChunk& chunk, const std::int32_t* tape, const std::int64_t* offsets,
                      std::int32_t* indices) {
  const Spot* const askers = chunk.search.askers;
  const auto deliver = [&](std::size_t rank, const std::int32_t* list) HWY_ATTR {
    // The caller's order may be any, so a list's place is fetched some askers ahead.
    const auto ahead = [&](std::size_t by) HWY_ATTR {
      return offsets + askers[std::min(rank + by, chunk.end - 1)].id;
    };
    __builtin_prefetch(ahead(24));
    prefetch(indices + *ahead(12));
    prefetch(list + 512);
    const std::int64_t length = ahead(0)[1] - ahead(0)[0];
    std::copy_n(list, length, indices + *ahead(0));
    return list + length;
  };
  if (tape != nullptr) {
    for (std::size_t rank = chunk.begin; rank < chunk.end; ++rank) tape = deliver(rank, tape);
    return;
  }
  Party party(chunk.search);
  std::vector<std::int32_t> scratch;
  for (std::size_t rank = chunk.begin; rank < chunk.end;) {
    for (const std::size_t end = party.form(rank, chunk.end); rank < end; ++rank) {
      party.list(askers[rank], room_for(party, scratch));
      deliver(rank, scratch.data());
    }
  }
}

}  // namespace riada::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace riada {

HWY_EXPORT(count);
HWY_EXPORT(fill);

std::int32_t* count_chunk(const ListChunk& chunk, std::int32_t* tape, std::uint32_t* counts,
                          std::atomic<std::int64_t>& room) {
  return HWY_DYNAMIC_DISPATCH(count)(chunk, tape, counts, room);
}

void fill_chunk(const ListChunk& chunk, const std::int32_t* tape, const std::int64_t* offsets,
                std::int32_t* indices) {
  HWY_DYNAMIC_DISPATCH(fill)(chunk, tape, offsets, indices);
}

}  // namespace riada
#endif
