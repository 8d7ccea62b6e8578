#include "io/frame_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <pugixml.hpp>
#include <set>

#include "io/input_file.hpp"
#include "io/vtk_reader.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

constexpr std::size_t most_list_bytes = 256 << 20;

[[noreturn]] void refuse_output(const std::filesystem::path& path, std::string_view fault) {
  throw InputError(fmt::format("cannot read {}: {}. Run the scene again.", path.string(), fault));
}

pugi::xml_document read_list(const std::filesystem::path& path) {
  pugi::xml_document document;
  const std::string text = read_input(path, most_list_bytes);
  const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size());
  if (!result) refuse_output(path, result.description());
  return document;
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

template <class Whole>
std::vector<Whole> whole_numbers(const VtkReader& file, const std::filesystem::path& path,
                                 std::string_view name) {
  const std::vector<double> numbers = file.point_data(name, 1);
  const double end = std::ldexp(1, std::numeric_limits<Whole>::digits);
  if (!std::ranges::all_of(numbers, [end](double number) { return number >= 0 && number < end; }))
    refuse_output(path, fmt::format("its array \"{}\" is out of range", name));
  return values_of<Whole>(numbers);
}

}  // namespace

Frame read_frame(const std::filesystem::path& path) {
  const VtkReader file(path);
  Frame frame{.time = read_frame_time(path).value_or(0),
              .ids = whole_numbers<std::uint64_t>(file, path, "id"),
              .positions = values_of<Vector>(file.positions()),
              .velocities = values_of<std::array<float, 3>>(file.point_data("velocity", 3)),
              .densities = values_of<float>(file.point_data("density", 1)),
              .pressures = values_of<float>(file.point_data("pressure", 1))};
  if (file.width("material") > 0)
    frame.materials = whole_numbers<std::uint8_t>(file, path, "material");
  for (const PoseNumbers& pose : values_of<PoseNumbers>(file.field_data("poses")))
    frame.poses.push_back(std::bit_cast<Pose>(pose));
  return frame;
}

std::vector<std::filesystem::path> read_pieces(const std::filesystem::path& path) {
  if (path.extension() != ".pvtu") return {path};
  const pugi::xml_document document = read_list(path);
  std::vector<std::filesystem::path> pieces;
  std::set<std::filesystem::path> seen;
  for (const pugi::xml_node piece :
       document.first_element_by_path("VTKFile/PUnstructuredGrid").children("Piece")) {
    const char* const source = piece.attribute("Source").value();
    if (!seen.insert(pieces.emplace_back(path.parent_path() / source).lexically_normal()).second)
      refuse_output(path, fmt::format("it lists {} twice", quote(source)));
  }
  if (pieces.empty()) refuse_output(path, "it lists no piece");
  return pieces;
}

Frame read_joined(std::span<const std::filesystem::path> pieces) {
  Frame whole = read_frame(pieces.front());
  for (const std::filesystem::path& path : pieces.subspan(1)) {
    const Frame piece = read_frame(path);
    const auto append = [&](auto... arrays) {
      (std::ranges::copy(piece.*arrays, std::back_inserter(whole.*arrays)), ...);
    };
    append(&Frame::ids, &Frame::positions, &Frame::velocities, &Frame::densities, &Frame::pressures,
           &Frame::materials);
    if (!whole.materials.empty() && whole.materials.size() != whole.ids.size())
      refuse_output(path, "only some pieces of its frame have materials");
  }
  return whole;
}

std::optional<double> read_frame_time(const std::filesystem::path& path) {
  std::string start(512, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  const std::size_t open = start.find('>', start.find(R"("TimeValue")"));
  if (open == std::string::npos) return std::nullopt;
  return to_number(start.substr(open + 1, start.find('<', open) - open - 1));
}

std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path) {
  const pugi::xml_document document = read_list(path);
  const pugi::xml_node collection = document.first_element_by_path("VTKFile/Collection");
  std::vector<ListedFrame> frames;
  for (const pugi::xml_node entry : collection.children("DataSet")) {
    const double time = entry.attribute("timestep").as_double(NAN);
    if (!std::isfinite(time) || (!frames.empty() && time < frames.back().time)) {
      refuse_output(path,
                    fmt::format("the time of frame {} is missing or out of order", frames.size()));
    }
    frames.push_back({time, path.parent_path() / entry.attribute("file").value()});
  }
  if (frames.empty()) refuse_output(path, "it lists no frame");
  return frames;
}

}  // namespace riada
