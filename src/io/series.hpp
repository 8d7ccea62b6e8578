#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "riada/simulation.hpp"

namespace riada {

/// The text of probes.csv or poses.csv: `time`, then these columns.
class Series {
 public:
  explicit Series(const std::vector<std::string>& columns);

  void add_row(double time, std::span<const double> values);

  /// Adds the rows of an earlier file, up to the first whose time is not `wanted`. A column that it
  /// lacks gets "nan". Returns whether it has columns that are left out. Throws InputError.
  bool add_rows(const std::filesystem::path& file, const std::function<bool(double)>& wanted);

  [[nodiscard]] bool has_columns() const { return has_columns_; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  bool has_columns_;
};

/// Its name, or for a vector its name with "_x" and so on.
std::vector<std::string> columns_of(const Probe& probe, int dimensions);

/// One for each number of Simulation::read_probes.
std::vector<std::string> probe_columns(const Scene& scene);

/// The centre, the angles and the two velocities of each solid that moves.
std::vector<std::string> pose_columns(const Scene& scene);
std::vector<double> pose_row(const Scene& scene, std::span<const Pose> poses);

}  // namespace riada
