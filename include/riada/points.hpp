#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "riada/detail/portable.hpp"
#include "riada/options.hpp"

namespace riada {

/// Points that lie in the caller's memory, one after the other.
struct Points {
  const void* coordinates = nullptr;
  std::size_t count = 0;
  int dimensions = 3;  ///< 2 or 3.
  bool doubles = false;
  /// If given, each point's cloud, numbered from 0. Points of different clouds never meet.
  const std::int32_t* batch = nullptr;

  Points() = default;
  Points(const float* first, std::size_t count, int dimensions, const std::int32_t* batch = nullptr)
      : coordinates(first), count(count), dimensions(dimensions), batch(batch) {}
  Points(const double* first, std::size_t count, int dimensions,
         const std::int32_t* batch = nullptr)
      : coordinates(first), count(count), dimensions(dimensions), doubles(true), batch(batch) {}
  template <class Real, std::size_t D>
  Points(const std::vector<std::array<Real, D>>& points, const std::int32_t* batch = nullptr)
      : Points(reinterpret_cast<const Real*>(points.data()), points.size(), D, batch) {}

  RIADA_SHARED Vector operator[](std::size_t i) const {
    return doubles ? read(static_cast<const double*>(coordinates) + i * dimensions)
                   : read(static_cast<const float*>(coordinates) + i * dimensions);
  }

  [[nodiscard]] RIADA_SHARED std::int32_t cloud_of(std::size_t i) const {
    return batch != nullptr ? batch[i] : 0;
  }

  [[nodiscard]] std::size_t bytes() const {
    return count * dimensions * (doubles ? sizeof(double) : sizeof(float));
  }

 private:
  template <class Real>
  RIADA_SHARED Vector read(const Real* point) const {
    return {point[0], point[1], dimensions == 3 ? point[2] : 0};
  }
};

}  // namespace riada
