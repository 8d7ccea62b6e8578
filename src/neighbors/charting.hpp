#pragma once

#include "neighbors/machine.hpp"

namespace riada {

/// Throws InputError for a radius, a period or a number of threads that cannot be used.
void require_sound(const NeighborOptions& options);

/// Throws InputError for points that cannot be charted, and calls each a `noun`.
Extent checked_extent(Machine& machine, const Points& points, double radius, std::string_view noun);

/// Throws InputError as `plan_grid` does.
Chart plan_chart(const Points& points, const Extent& extent, const NeighborOptions& options);

}  // namespace riada
