#pragma once

#include "lab/site.hpp"
#include "riada/simulation.hpp"

namespace riada::lab {

/// How a run is getting on.
struct Tempo {
  std::uint64_t steps = 0;
  double time_step = 0;     ///< Simulated seconds.
  double step_seconds = 0;  ///< Wall seconds.
  std::uint64_t unconverged_solves = 0;
};

/// The most particles that a request for a frame asks for. Throws InputError.
std::size_t most_shown(const Request& request);

/// A frame as the page takes it, in 32-bit floats: a header of 8, then position and speed for each
/// particle shown, then density, pressure, 4 × material and id for each, then each solid's pose as
/// in web/types.js. Of a frame with more than `most` particles it shows that many, chosen by their
/// ids.
std::string frame_packet(const Frame& frame, const Vector& origin, std::size_t most,
                         const Tempo& tempo = {});

}  // namespace riada::lab
