#pragma once

#include "io/canvas.hpp"
#include "io/moment.hpp"

namespace riada {

/// From deep blue at 0, for fluid at rest, to red at 1.
Color speed_color(double share);

/// Draws one moment and the scene's solids, as seen through `window`, on all of `canvas`.
void draw_panel(Canvas& canvas, const Window& window, const Moment& moment, const Scene& scene,
                double top_speed);

}  // namespace riada
