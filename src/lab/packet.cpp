#include "lab/packet.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/point.hpp"

namespace riada::lab {
namespace {

/// The places of the `most` particles that come first in a shuffle of all possible ids. A factor
/// near the golden section of 2^32 leaves no stripes, as taking every n-th of a lattice would.
std::vector<std::uint32_t> choose(const std::vector<std::uint64_t>& ids, std::size_t most) {
  std::vector<std::uint32_t> places(ids.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.size() <= most) return places;
  std::ranges::nth_element(
      places, places.begin() + static_cast<std::ptrdiff_t>(most), {},
      [&](std::uint32_t i) { return static_cast<std::uint32_t>(ids[i]) * 2654435769U; });
  places.resize(most);
  return places;
}

void append(std::string& bytes, std::initializer_list<double> numbers) {
  for (const double number : numbers) {
    const auto narrow = static_cast<float>(number);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  }
}

void append_pose(std::string& bytes, const Pose& pose, const Vector& origin) {
  const Point moved = point_of(pose.carry(origin));
  for (int a = 0; a < 3; ++a) {
    const Point axis = point_of(pose.carry(vector_of(point_of(origin) + along_axis(a)))) - moved;
    append(bytes, {axis[0], axis[1], axis[2], moved[a] - origin[a]});
  }
}

}  // namespace

std::size_t most_shown(const Request& request) {
  constexpr std::size_t limit = 300'000;
  return request.number("most", 1, limit, limit);
}

std::string frame_packet(const Frame& frame, const Vector& origin, std::size_t most,
                         const Tempo& tempo) {
  const std::size_t total = frame.ids.size();
  const std::vector<std::uint32_t> shown = choose(frame.ids, most);
  std::string bytes;
  bytes.reserve(8 * sizeof(float) * (1 + shown.size()));
  append(bytes,
         {frame.time, static_cast<double>(shown.size()), static_cast<double>(total),
          static_cast<double>(tempo.steps), tempo.time_step, tempo.step_seconds,
          static_cast<double>(frame.poses.size()), static_cast<double>(tempo.unconverged_solves)});
  for (const std::size_t i : shown) {
    const auto& [x, y, z] = frame.positions[i];
    const auto& [u, v, w] = frame.velocities[i];
    append(bytes, {x - origin[0], y - origin[1], z - origin[2], std::sqrt(u * u + v * v + w * w)});
  }
  for (const std::size_t i : shown) {
    const double material = frame.materials.empty() ? 0 : frame.materials[i];
    append(bytes, {frame.densities[i], frame.pressures[i], 4 * material,
                   static_cast<double>(frame.ids[i])});
  }
  for (const Pose& pose : frame.poses) append_pose(bytes, pose, origin);
  return bytes;
}

}  // namespace riada::lab
