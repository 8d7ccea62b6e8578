#include "io/frame_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <pugixml.hpp>

#include "io/input_file.hpp"
#include "io/vtk_reader.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

[[noreturn]] void refuse_list(const std::filesystem::path& path, std::string_view fault) {
  throw InputError(fmt::format("cannot read {}: {}. Run the scene again.", path.string(), fault));
}

/// Each value takes as many numbers as it has components.
template <class Value>
std::vector<Value> values_of(const std::vector<double>& numbers) {
  if constexpr (std::is_scalar_v<Value>) {
    return {numbers.begin(), numbers.end()};
  } else {
    constexpr std::size_t width = std::tuple_size_v<Value>;
    std::vector<Value> values(numbers.size() / width);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::copy_n(&numbers[i * width], width, values[i].begin());
    return values;
  }
}

}  // namespace

Frame read_frame(const std::filesystem::path& path) {
  const VtkReader file(path);
  Frame frame{.time = read_frame_time(path).value_or(0),
              .ids = values_of<std::uint32_t>(file.point_data("id", 1)),
              .positions = values_of<Vector>(file.positions()),
              .velocities = values_of<std::array<float, 3>>(file.point_data("velocity", 3)),
              .densities = values_of<float>(file.point_data("density", 1)),
              .pressures = values_of<float>(file.point_data("pressure", 1))};
  for (const PoseNumbers& pose : values_of<PoseNumbers>(file.field_data("poses")))
    frame.poses.push_back(std::bit_cast<Pose>(pose));
  return frame;
}

std::optional<double> read_frame_time(const std::filesystem::path& path) {
  std::string start(512, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  const std::size_t open = start.find('>', start.find(R"("TimeValue")"));
  if (open == std::string::npos) return std::nullopt;
  return to_number(start.substr(open + 1, start.find('<', open) - open - 1));
}

std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_file(path.c_str());
  if (!result) refuse_list(path, result.description());
  const pugi::xml_node collection = document.first_element_by_path("VTKFile/Collection");
  std::vector<ListedFrame> frames;
  for (const pugi::xml_node entry : collection.children("DataSet")) {
    const double time = entry.attribute("timestep").as_double(NAN);
    if (!std::isfinite(time) || (!frames.empty() && time < frames.back().time)) {
      refuse_list(path,
                  fmt::format("the time of frame {} is missing or out of order", frames.size()));
    }
    frames.push_back({time, path.parent_path() / entry.attribute("file").value()});
  }
  if (frames.empty()) refuse_list(path, "it lists no frame");
  return frames;
}

}  // namespace riada
