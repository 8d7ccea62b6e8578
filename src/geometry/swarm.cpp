#include "geometry/swarm.hpp"

#include <fmt/format.h>

#include <numeric>

#include "neighbors/cpu_index.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr double same_spot = 0.02;  // Spacings.
constexpr double widest_rain = 8;   // Spacings. Further apart, the unit is likely wrong.
constexpr std::size_t fewest_to_judge = 20;

}  // namespace

Swarm::Swarm(const Fluid& fluid, const Scene& scene)
    : cloud_(*fluid.cloud),
      spacing_(scene.spacing),
      extent_(Region(fluid, scene).convex()),
      tree_(size(), [&](std::size_t k) { return box_at(at(k)); }) {
  if (size() < fewest_to_judge) return;
  const double own = own_spacing(scene.dimensions);
  if (own > 0.75 * spacing_ && own < spacing_ / 0.75) return;
  // One flat layer is no body of fluid, so it may as well be a rain of separate drops.
  const Point sides = sides_of(bounds_of(fluid.shape, scene.dimensions));
  const bool flat = scene.dimensions == 3 && std::ranges::min(vector_of(sides)) < 1.5 * spacing_;
  if (flat && own > spacing_ && own < widest_rain * spacing_) return;
  throw InputError(
      fmt::format("{}: these particles lie about {:.3g} m apart, and the scene's spacing is {:g} "
                  "m; write spacing = {:.3g}, or give the particles a scale",
                  fluid.source, own, spacing_, own));
}

template <class Visit>
void Swarm::each_near(const Point& point, const double& reach, const Visit& visit) const {
  const auto gap = [spot = box_at(point)](const Box& box) { return gap_between(box, spot); };
  tree_.search(reach, gap, [&](std::uint32_t k) {
    if (const double distance = length(at(k) - point); distance <= reach) visit(k, distance);
  });
}

/// The median distance to the D-th nearest particle. On a lattice that is exact, even at a corner.
double Swarm::own_spacing(int dimensions) const {
  const std::size_t count = size();
  std::vector<double> samples(std::min<std::size_t>(count, 201));
  for (std::size_t k = 0; k < samples.size(); ++k) {
    std::vector<double> nearest(dimensions, endless);
    each_near(at(k * count / samples.size()), nearest.back(), [&](std::uint32_t, double distance) {
      if (distance > 0) nearest.back() = distance;
      std::ranges::sort(nearest);
    });
    samples[k] = nearest.back() < endless ? nearest.back() : 0;
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

bool Swarm::touches(const Point& point, double margin) const {
  const Box spot = box_at(extent_.center + extent_.offset_of(point));
  const auto gap = [&](const Box& box) {
    return std::ranges::max(vector_of(gaps_between(box, spot)));
  };
  double reach = spacing_ / 2 + margin;
  tree_.search(reach, gap, [&](std::uint32_t k) {
    if (gap(box_at(at(k))) <= reach) reach = -1;
  });
  return reach < 0;
}

bool Swarm::repeats(std::uint32_t particle) const {
  double reach = same_spot * spacing_;
  each_near(at(particle), reach, [&](std::uint32_t other, double) {
    if (other < particle) reach = -1;
  });
  return reach < 0;
}

std::vector<std::uint32_t> Swarm::ends_toward(const Point& direction) const {
  std::vector<std::uint32_t> next(size());
  std::iota(next.begin(), next.end(), 0);
  parallel_each(next.size(), [&](std::uint32_t k) {
    double reach = 0.9 * spacing_;  // Under 1, so that each step gains ground.
    each_near(at(k) + spacing_ * direction, reach, [&](std::uint32_t other, double distance) {
      next[k] = other;
      reach = distance;
    });
  });
  for (bool settled = false; !settled;) {
    settled = true;
    for (std::uint32_t& end : next) {
      settled = settled && end == next[end];
      end = next[end];
    }
  }
  return next;
}

}  // namespace riada
