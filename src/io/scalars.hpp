#pragma once

#include <optional>
#include <string_view>

namespace riada {

/// A type of binary number.
struct Scalar {
  std::size_t size = 0;
  double (*read)(const char* bytes, bool big_endian) = nullptr;
};

/// By its name in VTK or in PLY.
std::optional<Scalar> find_scalar(std::string_view name);

}  // namespace riada
