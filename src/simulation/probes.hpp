#pragma once

#include "program/executor.hpp"
#include "riada/scene.hpp"

namespace riada {

/// Turns a scene's probes into gauges, and what the gauges read into the probes' values.
class Probes {
 public:
  Probes(const Scene& scene, double radius);

  [[nodiscard]] bool empty() const { return probes_.empty(); }
  [[nodiscard]] Particles gauges(const Layout& layout) const;
  [[nodiscard]] std::vector<double> values(const Particles& gauges) const;

 private:
  struct Gauge {
    Vector position;
    double openness = 1;  ///< The share of the kernel that no wall beside the gauge takes.
  };
  struct Span {
    ProbeType type;
    std::size_t first;
    std::size_t end;
  };

  int dimensions_;
  double step_;  ///< Between the gauges of a height probe.
  std::vector<Gauge> gauges_;
  std::vector<Span> probes_;
};

}  // namespace riada
