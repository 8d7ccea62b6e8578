#pragma once

#include "io/canvas.hpp"
#include "io/moment.hpp"

namespace riada {

/// From deep blue at 0, for fluid at rest, to red at 1.
Color speed_color(double share);

/// For a scene of several materials. It pales as `share` rises to 1.
Color material_color(std::size_t material, double share);

/// Draws one moment and the scene's solids, as seen through `window`, on all of `canvas`.
void draw_panel(Canvas& canvas, const Window& window, const Moment& moment, const Scene& scene,
                double top_speed);

}  // namespace riada
