#pragma once

#include <string_view>

#include "io/canvas.hpp"

namespace riada {

inline constexpr int letter_width = 10;  ///< Pixels from one letter to the next.

/// Draws numbers and the letters a to z. Any other letter is a blank.
void draw_label(Canvas& canvas, std::string_view text, int left, int baseline);

}  // namespace riada
