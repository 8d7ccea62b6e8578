#pragma once

#include <numbers>

#include "geometry/point.hpp"
#include "physics/barrier.hpp"
#include "physics/signal.hpp"
#include "program/executor.hpp"

namespace riada {

template <int D = 3>
Vec<float, D> narrow(const Point& point) {
  return Vec<float, D>::of([&](int a) { return static_cast<float>(point[a]); });
}

inline float narrow(double number) { return static_cast<float>(number); }
inline Point widen(const Vec<float, 3>& a) { return {{a[0], a[1], a[2]}}; }

constexpr double radians_per_degree = std::numbers::pi / 180;

/// One row among the numbers of a stage, on the host.
template <class Row>
Row& row_in(std::vector<float>& rows, Shelf<float> Directory<float>::*shelf, std::size_t k) {
  const auto& directory = *reinterpret_cast<const Directory<float>*>(rows.data());
  const float word = (directory.*shelf).template place<Row>(static_cast<float>(k));
  return *reinterpret_cast<Row*>(rows.data() + static_cast<std::size_t>(word));
}

/// Lays out a stage, with places measured from `origin`.
class StageWriter {
 public:
  Directory<float> directory{};
  StageData data;
  Point origin;

  explicit StageWriter(const Vector& origin) : origin(point_of(origin)) {
    data.rows.resize(row_stride<Directory<float>, float>);
  }

  template <class Row>
  Shelf<float> add(const std::vector<Row>& rows) {
    const std::size_t first = data.rows.size();
    data.rows.resize(first + rows.size() * row_stride<Row, float>);
    for (std::size_t k = 0; k < rows.size(); ++k)
      std::ranges::copy(to_numbers<float>(rows[k]), &data.rows[first + k * row_stride<Row, float>]);
    return {static_cast<float>(first), static_cast<float>(rows.size())};
  }

  /// The number of the next record.
  [[nodiscard]] float next_record() const { return static_cast<float>(data.lookups.size()); }

  void add_record(const Point& point, double last) {
    data.lookups.push_back({narrow(point[0]), narrow(point[1]), narrow(point[2]), narrow(last)});
  }

  /// `constant` + `scale` × the variation.
  Signal<float> add_signal(const Variation& variation, double scale, const Point& constant = {});

  /// The value of a signal that was added.
  [[nodiscard]] Vec<float, 3> value_of(const Signal<float>& signal, float time) const;

  template <int D>
  [[nodiscard]] Convex<float, D> place(const Convex<double, 3>& shape) const {
    Convex<float, D> convex{narrow<D>(shape.center - origin), narrow<D>(shape.inner),
                            narrow<D>(shape.outer),           narrow<D>(shape.period),
                            narrow<D>(shape.inverse_period),  {}};
    for (int k = 0; k < D; ++k) {
      convex.bounds[k].half_width = narrow(shape.bounds[k].half_width);
      for (int a = 0; a < D; ++a)
        convex.bounds[k].projector[a] = narrow<D>(shape.bounds[k].projector[a]);
    }
    return convex;
  }

  /// Throws InputError if the look-ups are too many for a float to count.
  std::shared_ptr<const StageData> finish();
};

}  // namespace riada
