#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace riada {

/// XXH3 of some arrays, each seeded with the hash of those before it.
class Digest {
 public:
  template <class Array>
  Digest& add(const Array& array) {
    const auto bytes = std::as_bytes(std::span(array));
    hash_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), hash_);
    return *this;
  }

  /// The same for one array, which `feed(take)` gives in parts by calling `take(bytes)`.
  template <class Feed>
  Digest& add_in_parts(const Feed& feed) {
    XXH3_state_t state{};
    XXH3_64bits_reset_withSeed(&state, hash_);
    feed([&](std::span<const char> part) { XXH3_64bits_update(&state, part.data(), part.size()); });
    hash_ = XXH3_64bits_digest(&state);
    return *this;
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace riada
