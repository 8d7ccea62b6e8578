#pragma once

#include "io/view.hpp"
#include "riada/scene.hpp"

namespace riada {

/// Where a line of sight meets a shape's surface.
struct Hit {
  double depth = 0;  ///< m
  Vector normal{};   ///< A unit vector that faces the eye.
  int face = -1;     ///< Changes across an edge of the shape. -1 where the line misses.
};

/// The stretch of a line of sight that lies inside a shape.
struct Passage {
  Hit entry;
  Hit exit;
};

/// Follows the line of sight through the point (`right`, `down`) of the view's plane.
Passage pierce(const Shape& shape, const View& view, double right, double down);

/// A window that holds all of the shape.
Window window_of(const Shape& shape, const View& view);

}  // namespace riada
