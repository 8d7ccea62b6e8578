#pragma once

#include <vector>

#include "riada/scene.hpp"

namespace riada {

/// Up to so many solids are one flock, which needs no box.
constexpr std::size_t few_solids = 16;

/// The numbers of a scene's solids, in groups that lie together.
std::vector<std::vector<std::uint32_t>> flocks_of(const Scene& scene);

}  // namespace riada
