#include "simulation/stage_writer.hpp"

#include "program/storage.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// That of the parabola through a row and its neighbours, but never so steep that the curve
/// overshoots a plateau (Hyman 1983).
double slope_at(const Variation& table, std::size_t row, int axis) {
  const std::size_t last = table.times.size() - 1;
  if (last == 0) return 0;
  const std::size_t before = row == 0 ? 0 : row - 1;
  const std::size_t after = std::min(row, last - 1);
  const auto span = [&](std::size_t k) { return table.times[k + 1] - table.times[k]; };
  const auto secant = [&](std::size_t k) {
    return (table.values[k + 1][axis] - table.values[k][axis]) / span(k);
  };
  const double slope =
      (secant(before) * span(after) + secant(after) * span(before)) / (span(before) + span(after));
  const double limit = 3 * std::min(abs(secant(before)), abs(secant(after)));
  return std::clamp(slope, -limit, limit);
}

}  // namespace

Signal<float> StageWriter::add_signal(const Variation& variation, double scale,
                                      const Point& constant) {
  const std::size_t rows = variation.times.size();
  const bool swings = variation.period > 0;
  const Signal<float> signal{
      .constant = narrow(constant),
      .amplitude = narrow((swings ? scale : 0) * point_of(variation.amplitude)),
      .frequency = narrow(swings ? 1 / variation.period : 0),
      .phase = narrow(variation.phase / 360),
      .first = next_record(),
      .rows = static_cast<float>(rows),
      .halvings = static_cast<float>(std::bit_width(rows))};
  for (std::size_t row = 0; row < rows; ++row) {
    add_record(scale * point_of(variation.values[row]), variation.times[row]);
    add_record(Point::of([&](int a) { return scale * slope_at(variation, row, a); }), 0);
  }
  return signal;
}

Vec<float, 3> StageWriter::value_of(const Signal<float>& signal, float time) const {
  return signal.at(stage_over<float>(data, nullptr, data.lookups.data(), nullptr), time).value;
}

std::shared_ptr<const StageData> StageWriter::finish() {
  if (data.lookups.size() > 1 << 24) {
    throw InputError(
        "the scene's meshes, tables and emitters take more than the limit of 256 MiB; thin the "
        "tables or raise the spacing");
  }
  std::ranges::copy(numbers_of<float>(directory), data.rows.begin());
  return std::make_shared<StageData>(std::move(data));
}

}  // namespace riada
