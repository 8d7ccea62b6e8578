#pragma once

#include "physics/barrier.hpp"
#include "program/executor.hpp"
#include "riada/simulation.hpp"

namespace riada {

/// Turns a scene's probes into gauges, and what the gauges read into the probes' values.
class Probes {
 public:
  Probes(const Scene& scene, double radius);

  [[nodiscard]] bool gauged() const { return !gauges_.empty(); }

  /// Whether a solid carries a gauge along.
  [[nodiscard]] bool carried() const;

  [[nodiscard]] Particles gauges(const Layout& layout, const std::vector<Pose>& poses) const;

  /// `load_on` is asked only for force and torque probes.
  [[nodiscard]] std::vector<double> values(
      const Particles& gauges, const std::function<Wrench<float>(std::size_t)>& load_on) const;

 private:
  struct Gauge {
    Vector position;
    double openness = 1;  ///< The share of the kernel that no wall beside the gauge takes.
  };
  struct Span {
    ProbeType type;
    std::optional<std::size_t> solid;
    std::size_t first;
    std::size_t end;
  };

  int dimensions_;
  double step_;  ///< Between the gauges of a height probe.
  std::vector<Gauge> gauges_;
  std::vector<Span> probes_;
};

}  // namespace riada
