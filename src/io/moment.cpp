#include "io/moment.hpp"

#include <algorithm>
#include <cmath>

#include "io/canvas.hpp"

namespace riada {
namespace {

constexpr double stray_share = 0.003;  // Of the particles, may lie beyond each side of the window.
constexpr double fast_share = 0.02;    // Of the particles, may be faster than the colour scale.
constexpr int most_bins = 600;         // Along the window; about the pixels of a panel.

/// The least and the greatest of `value(0)` to `value(count - 1)`, but for `share` at each end.
template <class Function>
std::pair<double, double> bulk_range(std::size_t count, double share, Function value) {
  constexpr std::size_t most_samples = 50'000;
  constexpr std::size_t stride = 2'654'435'761;  // A prime, so that it follows no lattice.
  std::vector<double> samples(std::min(count, most_samples));
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = value(i * stride % count);
  std::ranges::sort(samples);
  const auto cut = static_cast<std::size_t>(share * samples.size());
  return {samples[cut], samples[samples.size() - 1 - cut]};
}

}  // namespace

Moment capture_moment(const Frame& frame, const Scene& scene) {
  const View view = View::of(scene.dimensions);
  const double spacing = scene.spacing;
  const std::size_t count = frame.positions.size();
  const auto drop_of = [&](std::size_t i) {
    const auto& [u, v, w] = frame.velocities[i];
    return Drop{view.project(frame.positions[i]), std::sqrt(u * u + v * v + w * w)};
  };

  Moment moment;
  moment.time = frame.time;
  moment.poses = frame.poses;
  if (count == 0) return moment;

  const auto [left, right] =
      bulk_range(count, stray_share, [&](auto i) { return drop_of(i).place[0]; });
  const auto [top, bottom] =
      bulk_range(count, stray_share, [&](auto i) { return drop_of(i).place[1]; });
  moment.window = {left - spacing, top - spacing, right + spacing, bottom + spacing};
  moment.top_speed = bulk_range(count, fast_share, [&](auto i) { return drop_of(i).speed; }).second;

  const double bin = std::max(spacing / 3, moment.window.size() / most_bins);
  moment.radius = std::max(0.72 * spacing, 1.3 * bin);
  Raster<Drop> nearest(static_cast<int>(moment.window.width() / bin) + 1,
                       static_cast<int>(moment.window.height() / bin) + 1);
  for (std::size_t i = 0; i < count; ++i) {
    const Drop drop = drop_of(i);
    const double x = (drop.place[0] - moment.window.left) / bin;
    const double y = (drop.place[1] - moment.window.top) / bin;
    if (x >= 0 && x < nearest.width() && y >= 0 && y < nearest.height()) {
      Drop& front = nearest(static_cast<int>(x), static_cast<int>(y));
      if (drop.place[2] < front.place[2]) front = drop;
    } else {
      moment.drops.push_back(drop);
    }
  }
  for (const Drop& drop : nearest.values()) {
    if (drop.place[2] < infinity) moment.drops.push_back(drop);
  }
  return moment;
}

}  // namespace riada
