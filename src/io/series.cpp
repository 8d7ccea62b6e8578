#include "io/series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/csv.hpp"
#include "io/input_file.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

/// Quotes as RFC 4180 does. An apostrophe keeps a spreadsheet from taking the name for a formula.
/// A name that looks so guarded gets one too, or a reader would take its own away.
std::string heading(std::string name) {
  const std::size_t sign = name.find_first_of("=+-@\t\r");
  if (sign != std::string::npos && sign == name.find_first_not_of('\''))
    name.insert(name.begin(), '\'');
  if (name.find_first_of(",;\"\t\r\n") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

/// Calls `visit(solid, i)` for each column of poses.csv. `i` counts through the centre, the angles,
/// the velocity and the angular velocity.
template <class Visit>
void each_pose_column(const Scene& scene, const Visit& visit) {
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    for (std::size_t i = 0; i < 12 && scene.solids[solid].moves(); ++i) {
      if (has_axis(i % 6, scene.dimensions)) visit(solid, i);
    }
  }
}

}  // namespace

Series::Series(const std::vector<std::string>& columns)
    : text_("time"), has_columns_(!columns.empty()) {
  for (const std::string& column : columns) text_ += ',' + heading(column);
  text_ += '\n';
}

void Series::add_row(double time, std::span<const double> values) {
  text_ += fmt::format("{:.12g}", time);
  for (const double value : values) text_ += fmt::format(",{:.9g}", value);
  text_ += '\n';
}

bool Series::add_rows(const std::filesystem::path& file,
                      const std::function<bool(double)>& wanted) {
  const std::string earlier = read_csv_text(file);
  CsvRows rows(earlier, ',');
  CsvRow row;
  CsvRow own;
  rows.next(row);
  CsvRows(text_, ',').next(own);
  const auto require = [&](bool sound) {
    if (sound) return;
    refuse(fmt::format("{}:{}", file.string(), row.line),
           "this is not as `riada run` wrote it; move the file away, and the table starts anew");
  };
  require(!row.cells.empty() && row.cells.front() == "time");

  const std::size_t width = row.cells.size();
  std::vector<std::size_t> sources;  // Of each column, or `width`.
  for (const std::string_view column : own.cells) {
    const auto found = std::ranges::find(row.cells, column);
    sources.push_back(found - row.cells.begin());
    if (found != row.cells.end()) *found = "";
  }
  const bool leaves_out = std::ranges::count(row.cells, "") < std::ssize(row.cells);

  while (rows.next(row)) {
    require(row.cells.size() == width &&
            std::ranges::all_of(row.cells, [](auto cell) { return to_number(cell).has_value(); }));
    if (!wanted(to_number(row.cells.front()).value_or(0))) break;
    row.cells.emplace_back("nan");
    for (const std::size_t source : sources) (text_ += row.cells[source]) += ',';
    text_.back() = '\n';
  }
  return leaves_out;
}

std::vector<std::string> columns_of(const Probe& probe, int dimensions) {
  std::vector<std::string> columns(probe.width(dimensions), probe.name);
  if (columns.size() == 1) return columns;
  for (std::size_t axis = 0; axis < columns.size(); ++axis) columns[axis] += {'_', "xyz"[axis]};
  return columns;
}

std::vector<std::string> probe_columns(const Scene& scene) {
  std::vector<std::string> columns;
  for (const Probe& probe : scene.probes)
    std::ranges::move(columns_of(probe, scene.dimensions), std::back_inserter(columns));
  return columns;
}

std::vector<std::string> pose_columns(const Scene& scene) {
  constexpr std::array kinds{"", "r", "v", "w"};
  std::vector<std::string> columns;
  each_pose_column(scene, [&](std::size_t solid, std::size_t i) {
    columns.push_back(
        fmt::format("{}_{}{}", label_of(scene, solid), kinds.at(i / 3), axis_words.at(i % 3)));
  });
  return columns;
}

std::vector<double> pose_row(const Scene& scene, std::span<const Pose> poses) {
  std::vector<double> row;
  each_pose_column(scene, [&](std::size_t solid, std::size_t i) {
    const Pose& pose = poses[solid];
    const std::array vectors{pose.center, pose.angles(), pose.velocity, pose.angular_velocity};
    row.push_back(vectors.at(i / 3).at(i % 3));
  });
  return row;
}

}  // namespace riada
