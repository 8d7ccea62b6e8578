#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "bench/cases.hpp"
#include "program/stopwatch.hpp"
#include "riada/error.hpp"

namespace riada::bench {
namespace {

constexpr int gauges = 4;
using Row = std::array<double, 1 + gauges>;  // Time, and H1 to H4.

std::vector<Row> read_heights(const std::filesystem::path& folder) {
  const auto nested = folder / "spheric2_dam_break_obstacle" / "heights.csv";
  const auto path = std::filesystem::exists(nested) ? nested : folder / "heights.csv";
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  std::vector<Row> rows;
  for (Row r{}; std::getline(file, line) && std::sscanf(line.c_str(), "%lf,%lf,%lf,%lf,%lf", &r[0],
                                                        &r[1], &r[2], &r[3], &r[4]) == 5;) {
    rows.push_back(r);
  }
  if (rows.size() < 2 || rows.back()[0] < 6) {
    throw InputError(fmt::format(
        "{} must hold a header, and then rows of time,H1,H2,H3,H4 from 0 to 6 s", path.string()));
  }
  return rows;
}

double rms_error(const std::vector<Row>& simulated, const std::vector<Row>& measured, int column) {
  double sum = 0;
  for (const Row& row : simulated) {
    const auto after = std::partition_point(measured.begin() + 1, measured.end() - 1,
                                            [&](const Row& r) { return r[0] < row[0]; });
    const Row& before = after[-1];
    const double share = (row[0] - before[0]) / ((*after)[0] - before[0]);
    sum += std::pow(row[column] - std::lerp(before[column], (*after)[column], share), 2);
  }
  return std::sqrt(sum / static_cast<double>(simulated.size()));
}

/// The share of the particles whose density is more than 1% from rest.
double share_off_density(const Frame& frame, double rest) {
  const auto off =
      std::count_if(frame.densities.begin(), frame.densities.end(),
                    [&](float density) { return !(std::abs(density / rest - 1) <= 0.01); });
  return static_cast<double>(off) / static_cast<double>(frame.densities.size());
}

}  // namespace

Result solve_marin(double spacing, const Options& options) {
  const std::vector<Row> measured = options.data ? read_heights(*options.data) : std::vector<Row>();
  const Scene scene =
      load_scene("marin", settings_of({fmt::format("spacing={}", spacing)}, options));
  const Stopwatch watch;
  double checking = 0;
  double off_density = 0;
  Simulation simulation(scene, options.run);
  std::vector<Row> heights;
  for (int k = 0; k <= std::lround(scene.duration / scene.output.probe_interval); ++k) {
    simulation.advance_to(k * scene.output.probe_interval);
    const std::vector<double> read = simulation.read_probes();
    heights.push_back({simulation.time(), read.at(0), read.at(1), read.at(2), read.at(3)});
    if (k % 10 != 0) continue;
    const Stopwatch check;
    off_density =
        std::max(off_density, share_off_density(simulation.frame().get(), scene.material.density));
    checking += check.seconds();
  }

  Result result;
  result.figures = {{"seconds", watch.seconds() - checking},
                    {"particles", static_cast<double>(simulation.survey().fluid_particles)},
                    {"steps", static_cast<double>(simulation.steps())},
                    {"worst % of particles 1% off the rest density", 100 * off_density}};
  if (options.data) {
    double mean = 0;
    for (int gauge = 1; gauge <= gauges; ++gauge) {
      result.figures.push_back(
          {fmt::format("H{} error, m", gauge), rms_error(heights, measured, gauge)});
      if (gauge > 1) mean += result.figures.back().value / (gauges - 1);
    }
    result.figures.push_back({"mean error of H2 to H4, m", mean});
  }
  if (off_density > 0.01) result.fault = "the density strayed";
  if (simulation.census().particles_lost > 0) result.fault = "particles were lost";
  return result;
}

}  // namespace riada::bench
