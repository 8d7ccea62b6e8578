#pragma once

#include "io/canvas.hpp"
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

/// The middle of the first pixel in the view's plane, and the step to the next, in m.
struct Screen {
  double left;
  double top;
  double pixel;
};

/// Follows the line of sight through each pixel of an empty raster. In 2D, a mesh is hit within a
/// pixel of its outline too, or a sheet would not show.
void pierce(const Shape& shape, const View& view, const Screen& screen, Raster<Passage>& passages);

/// A window that holds all of the shape.
Window window_of(const Shape& shape, const View& view);

}  // namespace riada
