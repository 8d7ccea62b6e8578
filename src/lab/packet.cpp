#include "lab/packet.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace riada::lab {
namespace {

/// Multiplying by this permutes the ids. Near the golden section of their number it leaves no
/// stripes, as taking every n-th particle of a lattice would.
std::uint64_t shuffling_factor(std::uint64_t total) {
  auto factor = static_cast<std::uint64_t>(static_cast<double>(total) / std::numbers::phi);
  while (std::gcd(factor, total) != 1) ++factor;
  return factor;
}

void append(std::string& bytes, std::initializer_list<double> numbers) {
  for (const double number : numbers) {
    const auto narrow = static_cast<float>(number);
    bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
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
  const std::uint64_t factor = shuffling_factor(total);
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < total && shown.size() < most; ++i) {
    if (frame.ids[i] * factor % total < most) shown.push_back(i);
  }

  std::string bytes;
  bytes.reserve(8 * sizeof(float) * (1 + shown.size()));
  append(bytes, {frame.time, static_cast<double>(shown.size()), static_cast<double>(total),
                 static_cast<double>(tempo.steps), tempo.time_step, tempo.step_seconds, 0, 0});
  for (const std::size_t i : shown) {
    const auto& [x, y, z] = frame.positions[i];
    const auto& [u, v, w] = frame.velocities[i];
    append(bytes, {x - origin[0], y - origin[1], z - origin[2], std::sqrt(u * u + v * v + w * w)});
  }
  for (const std::size_t i : shown) {
    append(bytes, {frame.densities[i], frame.pressures[i], 0, static_cast<double>(frame.ids[i])});
  }
  return bytes;
}

}  // namespace riada::lab
