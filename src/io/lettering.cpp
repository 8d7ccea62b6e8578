#include "io/lettering.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace riada {
namespace {

using Point = std::complex<double>;

/// A pen's path, as pairs of digits: x from 0 to 4, and y up from 0 to 9 with the baseline at 2.
/// A space lifts the pen.
std::string_view path_of(char letter) {
  // clang-format off
  switch (letter) {
    case '0': return "123243483919080312";
    case '1': return "182922 1232";
    case '2': return "08193948460242";
    case '3': return "08193948473626 364543321203";
    case '4': return "32390444";
    case '5': return "490906364543321203";
    case '6': return "3929070312324345361605";
    case '7': return "094912";
    case '8': return "16070819394847361605031232434536";
    case '9': return "1222444839190806153546";
    case '.': return "2223";
    case '+': return "0545 2327";
    case '-': return "0545";
    case '=': return "0444 0646";
    case '/': return "0149";
    case '_': return "0141";
    case 'a': return "17374642 45150403123243";
    case 'b': return "0902 0617374643321203";
    case 'c': return "4637170603123243";
    case 'd': return "4942 4637170603123243";
    case 'e': return "04444637170603123242";
    case 'f': return "4939281812 0737";
    case 'g': return "4741301001 4637170604133344";
    case 'h': return "0902 0617374642";
    case 'i': return "172722 1232 2829";
    case 'j': return "273731201001 3839";
    case 'k': return "0902 3704 1542";
    case 'l': return "192922 1232";
    case 'm': return "0207 06172622 26374642";
    case 'n': return "0702 0617374642";
    case 'o': return "123243463717060312";
    case 'p': return "0700 0617374643321203";
    case 'q': return "4740 4637170603123243";
    case 'r': return "0702 05273746";
    case 's': return "46371706153443321203";
    case 't': return "19132232 0737";
    case 'u': return "0703123243 4742";
    case 'v': return "072247";
    case 'w': return "0712253247";
    case 'x': return "0742 0247";
    case 'y': return "0722 472210";
    case 'z': return "07470242";
    default: return "";
  }
  // clang-format on
}

/// From a point on the letter's grid to the nearest part of its path.
double distance_to(std::string_view path, Point point) {
  const auto corner = [path](std::size_t i) { return Point(path[i] - '0', path[i + 1] - '0'); };
  double nearest = INFINITY;
  for (std::size_t i = 0; i + 3 < path.size(); i += 2) {
    if (path[i + 2] == ' ') i += 3;
    const Point start = corner(i);
    const Point stroke = corner(i + 2) - start;
    const double share = std::clamp(((point - start) / stroke).real(), 0.0, 1.0);
    nearest = std::min(nearest, std::abs(start + share * stroke - point));
  }
  return nearest;
}

}  // namespace

void draw_label(Canvas& canvas, std::string_view text, int left, int baseline) {
  constexpr double unit = letter_width / 6.0;  // Pixels in a step of the letter's grid.
  constexpr double pen_radius = 0.75;          // Pixels.
  for (const char letter : text) {
    for (int y = -2 * letter_width; y < letter_width; ++y) {
      for (int x = -2; x < letter_width; ++x) {
        if (!canvas.contains(left + x, baseline + y)) continue;
        const double distance = unit * distance_to(path_of(letter), {x / unit, 2 - y / unit});
        Color& pixel = canvas(left + x, baseline + y);
        pixel = mix(pixel, ink, std::clamp(pen_radius + 0.5 - distance, 0.0, 1.0));
      }
    }
    left += letter_width;
  }
}

}  // namespace riada
