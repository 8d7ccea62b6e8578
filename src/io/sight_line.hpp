#pragma once

#include "io/view.hpp"
#include "riada/scene.hpp"

namespace riada {

/// Where a line of sight meets a shape's surface.
struct Hit {
  double depth = 0;  ///< m
  Vector normal{};   ///< A unit vector that faces the eye.
  int face = -1;     ///< Changes across an edge, but for a mesh's. -1 where the line misses.
};

/// Where a line of sight first meets a shape, and where it last does.
struct Passage {
  Hit entry;
  Hit exit;
};

/// Follows the line of sight through the point (`right`, `down`) of the view's plane. In 2D, a mesh
/// is hit within `blur` m of its outline too, or a sheet would not show.
Passage pierce(const Shape& shape, const View& view, double right, double down, double blur = 0);

/// A window that holds all of the shape.
Window window_of(const Shape& shape, const View& view);

}  // namespace riada
