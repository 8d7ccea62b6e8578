#include "io/scalars.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>

#include "io/input_file.hpp"

namespace riada {
namespace {

template <class Number>
constexpr Scalar scalar{sizeof(Number), [](const char* bytes, bool big_endian) {
                          std::array<char, sizeof(Number)> copy{};
                          std::copy_n(bytes, copy.size(), copy.begin());
                          if (big_endian) std::ranges::reverse(copy);
                          return static_cast<double>(std::bit_cast<Number>(copy));
                        }};

}  // namespace

std::optional<Scalar> find_scalar(std::string_view name) {
  static const std::map<std::string, Scalar> scalars{
      {"int8", scalar<std::int8_t>},     {"char", scalar<std::int8_t>},
      {"uint8", scalar<std::uint8_t>},   {"uchar", scalar<std::uint8_t>},
      {"int16", scalar<std::int16_t>},   {"short", scalar<std::int16_t>},
      {"uint16", scalar<std::uint16_t>}, {"ushort", scalar<std::uint16_t>},
      {"int32", scalar<std::int32_t>},   {"int", scalar<std::int32_t>},
      {"uint32", scalar<std::uint32_t>}, {"uint", scalar<std::uint32_t>},
      {"int64", scalar<std::int64_t>},   {"uint64", scalar<std::uint64_t>},
      {"float32", scalar<float>},        {"float", scalar<float>},
      {"float64", scalar<double>},       {"double", scalar<double>},
  };
  const auto found = scalars.find(lower_case(name));
  return found == scalars.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace riada
