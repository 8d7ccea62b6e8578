#pragma once

#include "geometry/point.hpp"

namespace riada {

/// The directions of an opening's width and height.
inline std::array<Point, 2> spans_of(const Opening& opening) {
  const Point flow = point_of(opening.direction);
  const Point level = cross(along_axis(2), flow);
  const Point width = length(level) > 1e-9 ? direction_of(level) : along_axis(0);
  return {width, cross(flow, width)};
}

}  // namespace riada
