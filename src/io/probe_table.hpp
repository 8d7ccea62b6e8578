#pragma once

#include <span>
#include <string>

#include "riada/scene.hpp"

namespace riada {

/// Its name, or for a vector its name with "_x" and so on.
std::vector<std::string> columns_of(const Probe& probe, int dimensions);

/// The text of probes.csv: `time`, then a column for each probe, or for each axis of a vector.
class ProbeTable {
 public:
  explicit ProbeTable(const Scene& scene);

  /// `values` are those of Simulation::read_probes.
  void add_row(double time, std::span<const double> values);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace riada
