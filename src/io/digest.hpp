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

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", hash_); }

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace riada
