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

/// Fills a moment, whose window is set, with the drops that no other hides.
class Front {
 public:
  Front(Moment& moment, double spacing)
      : moment_(moment),
        bin_(std::max(spacing / 3, moment.window.size() / most_bins)),
        nearest_(static_cast<int>(moment.window.width() / bin_) + 1,
                 static_cast<int>(moment.window.height() / bin_) + 1) {
    moment.radius = std::max(0.72 * spacing, 1.3 * bin_);
  }

  void add(const Drop& drop) {
    const double x = (drop.place[0] - moment_.window.left) / bin_;
    const double y = (drop.place[1] - moment_.window.top) / bin_;
    if (x >= 0 && x < nearest_.width() && y >= 0 && y < nearest_.height()) {
      Drop& front = nearest_(static_cast<int>(x), static_cast<int>(y));
      if (drop.place[2] < front.place[2]) front = drop;
    } else {
      moment_.drops.push_back(drop);
    }
  }

  void finish() {
    for (const Drop& drop : nearest_.values()) {
      if (drop.place[2] < infinity) moment_.drops.push_back(drop);
    }
  }

 private:
  Moment& moment_;
  double bin_;
  Raster<Drop> nearest_;
};

}  // namespace

Moment capture_moment(const Frame& frame, const Scene& scene) {
  const View view = View::of(scene.dimensions);
  const double spacing = scene.spacing;
  const std::size_t count = frame.positions.size();
  const auto drop_of = [&](std::size_t i) {
    const auto& [u, v, w] = frame.velocities[i];
    return Drop{view.project(frame.positions[i]), std::sqrt(u * u + v * v + w * w),
                frame.materials.empty() ? std::uint8_t{0} : frame.materials[i]};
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

  Front front(moment, spacing);
  for (std::size_t i = 0; i < count; ++i) front.add(drop_of(i));
  front.finish();
  return moment;
}

Moment join_moments(std::vector<Moment> pieces, const Scene& scene, Team& team) {
  if (!team.several() && pieces.size() == 1) return std::move(pieces.front());
  Moment whole;
  std::vector<Window> windows;
  std::vector<Drop> drops;
  for (const Moment& piece : pieces) {
    whole.time = piece.time;
    whole.poses = piece.poses;
    whole.top_speed = std::max(whole.top_speed, piece.top_speed);
    windows.push_back(piece.window);
    drops.insert(drops.end(), piece.drops.begin(), piece.drops.end());
  }
  whole.top_speed = team.maximum(whole.top_speed);
  for (const Window& window : team.join(windows)) whole.window = whole.window.joined(window);
  if (whole.window.empty()) return whole;

  Front front(whole, scene.spacing);
  team.in_turn<Drop>(drops, [&](std::span<const Drop> some) {
    for (const Drop& drop : some) front.add(drop);
  });
  front.finish();
  return whole;
}

}  // namespace riada
