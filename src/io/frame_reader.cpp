#include "io/frame_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <pugixml.hpp>

#include "riada/error.hpp"

namespace riada {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view fault) {
  throw InputError(fmt::format("cannot read {}: {}. Run the scene again.", path.string(), fault));
}

pugi::xml_document load(const std::filesystem::path& path) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_file(path.c_str());
  if (!result) refuse(path, result.description());
  return document;
}

/// Stops at the first letter that is no digit, such as the padding.
std::string decode_base64(std::string_view text) {
  std::array<int, 256> values{};
  values.fill(-1);
  for (int value = 0; value < 64; ++value) values[base64_digits[value]] = value;

  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  unsigned bits = 0;
  int held = 0;
  for (const unsigned char letter : text) {
    if (values[letter] < 0) break;
    bits = bits << 6 | values[letter];
    if ((held += 6) >= 8) bytes.push_back(static_cast<char>(bits >> (held -= 8)));
  }
  return bytes;
}

pugi::xml_node find_array(pugi::xml_node piece, std::string_view name) {
  return piece.find_node(
      [name](pugi::xml_node node) { return node.attribute("Name").value() == name; });
}

template <class Value>
std::vector<Value> read_array(const std::filesystem::path& path, pugi::xml_node piece,
                              std::string_view name) {
  constexpr std::size_t header = sizeof(std::uint64_t);
  const std::size_t count = piece.attribute("NumberOfPoints").as_uint();
  const std::string bytes = decode_base64(find_array(piece, name).child_value());
  if (count == 0 || bytes.size() != header + count * sizeof(Value)) {
    refuse(path, fmt::format("its array \"{}\" is not as `riada run` writes it", name));
  }
  std::vector<Value> values(count);
  std::memcpy(values.data(), bytes.data() + header, count * sizeof(Value));
  return values;
}

std::vector<Vector> read_positions(const std::filesystem::path& path, pugi::xml_node piece) {
  const std::string_view type = find_array(piece, "position").attribute("type").value();
  if (type == "Float64") return read_array<Vector>(path, piece, "position");
  const auto narrow = read_array<std::array<float, 3>>(path, piece, "position");
  std::vector<Vector> wide(narrow.size());
  for (std::size_t i = 0; i < wide.size(); ++i) std::ranges::copy(narrow[i], wide[i].begin());
  return wide;
}

}  // namespace

Frame read_frame(const std::filesystem::path& path) {
  const pugi::xml_document document = load(path);
  const pugi::xml_node grid = document.first_element_by_path("VTKFile/UnstructuredGrid");
  const pugi::xml_node piece = grid.child("Piece");
  return {.time = find_array(grid, "TimeValue").text().as_double(),
          .ids = read_array<std::uint32_t>(path, piece, "id"),
          .positions = read_positions(path, piece),
          .velocities = read_array<std::array<float, 3>>(path, piece, "velocity"),
          .densities = read_array<float>(path, piece, "density"),
          .pressures = read_array<float>(path, piece, "pressure")};
}

std::vector<ListedFrame> read_frame_list(const std::filesystem::path& path) {
  const pugi::xml_document document = load(path);
  const pugi::xml_node collection = document.first_element_by_path("VTKFile/Collection");
  std::vector<ListedFrame> frames;
  for (const pugi::xml_node entry : collection.children("DataSet")) {
    const double time = entry.attribute("timestep").as_double(NAN);
    if (!std::isfinite(time) || (!frames.empty() && time < frames.back().time)) {
      refuse(path, fmt::format("the time of frame {} is missing or out of order", frames.size()));
    }
    frames.push_back({time, path.parent_path() / entry.attribute("file").value()});
  }
  if (frames.empty()) refuse(path, "it lists no frame");
  return frames;
}

}  // namespace riada
