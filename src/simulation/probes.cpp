#include "simulation/probes.hpp"

#include "geometry/region.hpp"
#include "simulation/scales.hpp"
#include "solvers/gauge.hpp"

namespace riada {
namespace {

/// The part of the level plane around a point that lies on the point's own side of every wall,
/// weighted by the kernel.
struct Clearing {
  double share = 1;
  Point centroid;  ///< From the point.
};

Clearing clearing_at(const Scene& scene, const std::vector<Region>& solids, const Point& at,
                     double radius) {
  constexpr int reach = 6;
  const int breadth = scene.dimensions == 3 ? reach : 1;
  const double on_surface = 1e-6 * scene.spacing;
  std::vector<std::pair<const Region*, bool>> near;
  for (std::size_t k = 0; k < solids.size(); ++k) {
    const int side = solids[k].side(at, on_surface);
    const bool inside = side < 0 || (side == 0 && scene.solids[k].container);
    if (solids[k].side(at, radius) == 0) near.emplace_back(&solids[k], inside);
  }
  if (near.empty()) return {};

  double open = 0;
  double all = 0;
  Point moment;
  for (int x = -reach; x < reach; ++x) {
    for (int y = -breadth; y < breadth; ++y) {
      const Point offset =
          (radius / reach) * Point{{x + 0.5, scene.dimensions == 3 ? y + 0.5 : 0, 0}};
      const double weight = Wendland<3>::shape(nearness(length(offset), 1 / radius));
      const auto same_side = [&](const auto& solid) {
        return (solid.first->side(at + offset) < 0) == solid.second;
      };
      all += weight;
      if (!std::all_of(near.begin(), near.end(), same_side)) continue;
      open += weight;
      moment += weight * offset;
    }
  }
  open = std::max(open, all / 4);
  return {open / all, (1 / open) * moment};
}

}  // namespace

Probes::Probes(const Scene& scene, double radius)
    : dimensions_(scene.dimensions), step_(scene.spacing / 2) {
  // A line reaches as far as the kernel does past the lowest solid, and past the highest splash.
  const int up = dimensions_ - 1;
  const Box bounds = scene_bounds(scene);
  const double period = periods_of(scene)[up];
  const double span = bounds.max[up] - bounds.min[up];
  const double height = period > 0 ? period : 2 * (span + radius);
  const auto count = static_cast<std::size_t>(std::ceil(height / step_));
  step_ = height / static_cast<double>(count);

  const std::vector<Region> solids = solid_regions(scene);
  for (const Probe& probe : scene.probes) {
    const std::size_t first = gauges_.size();
    if (probe.type != ProbeType::height && !probe.reads_load()) gauges_.push_back({probe.at});
    for (std::size_t k = 0; probe.type == ProbeType::height && k < count; ++k) {
      Vector at = probe.at;
      at[up] = bounds.min[up] - radius + (static_cast<double>(k) + 0.5) * step_;
      // Along a wall, a gauge sees fluid on one side only. It steps aside, and allows for the rest.
      const Point aside =
          point_of(at) + 3.5 * clearing_at(scene, solids, point_of(at), radius).centroid;
      gauges_.push_back({vector_of(aside), clearing_at(scene, solids, aside, radius).share});
    }
    probes_.push_back({probe.type, probe.solid, first, gauges_.size()});
  }
}

bool Probes::carried() const {
  return std::ranges::any_of(
      probes_, [](const Span& probe) { return probe.solid && probe.first < probe.end; });
}

Particles Probes::gauges(const Layout& layout, const std::vector<Pose>& poses) const {
  Particles gauges(layout.fields.records(), gauges_.size());
  for (const auto& [type, solid, first, end] : probes_) {
    for (std::size_t i = first; i < end; ++i) {
      const Vector& drawn = gauges_[i].position;
      layout.space.encode(solid ? poses[*solid].carry(drawn) : drawn, gauges.records[low_record][i],
                          gauges.records[high_record][i]);
    }
  }
  return gauges;
}

std::vector<double> Probes::values(const Particles& gauges,
                                   const std::function<Wrench<float>(std::size_t)>& load_on) const {
  std::vector<double> values;
  for (const auto& [type, solid, first, end] : probes_) {
    if (type == ProbeType::force) {
      const Vec<float, 3> force = load_on(solid.value()).force;
      values.insert(values.end(), force.components, force.components + dimensions_);
    } else if (type == ProbeType::torque) {
      const Vec<float, 3> torque = load_on(solid.value()).torque;
      values.insert(values.end(), torque.components + (dimensions_ == 3 ? 0 : 2),
                    torque.components + 3);
    } else if (type == ProbeType::pressure) {
      values.push_back(gauges.number(Pressure<float, 3>::info, first));
    } else if (type == ProbeType::velocity) {
      for (int a = 0; a < dimensions_; ++a)
        values.push_back(gauges.number(Velocity<float, 3>::info, first, a));
    } else {
      double wet = 0;
      for (std::size_t i = first; i < end; ++i)
        wet += std::min(gauges.number(Fill<float, 3>::info, i) / gauges_[i].openness, 1.0);
      values.push_back(wet * step_);
    }
  }
  return values;
}

}  // namespace riada
