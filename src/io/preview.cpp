#include "io/preview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/input_file.hpp"
#include "io/lettering.hpp"
#include "io/panel.hpp"
#include "io/sight_line.hpp"
#include "neighbors/cpu_index.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

// Lengths in pixels.
constexpr int picture_width = 1600;
constexpr int tallest_panel = 520;
constexpr int margin = 20;
constexpr int caption_height = 28;
constexpr int legend_height = 48;

/// A window of one size for each moment. They show one place: all the fluid, and the solids that
/// do not dwarf it. If the fluid would be lost in that, as when it falls for ever, they follow it.
std::vector<Window> frame_moments(std::span<const Moment> moments, const Scene& scene) {
  Window travels;
  Window largest;
  for (const Moment& moment : moments) {
    if (moment.window.empty()) continue;
    travels = travels.joined(moment.window);
    largest = largest.joined(Window::around(0, 0, moment.window.width(), moment.window.height()));
  }
  Window stage = travels;
  for (std::size_t k = 0; k < scene.solids.size(); ++k) {
    for (const Moment& moment : moments) {
      const Window with_solid =
          travels.joined(window_of(scene.solids[k].shape, moment.view_of(k, scene.dimensions)));
      if (travels.empty() || with_solid.size() < 4 * largest.size())
        stage = stage.joined(with_solid);
    }
  }
  if (stage.empty()) stage = Window::around(0, 0, scene.spacing, scene.spacing);

  const bool follow = !travels.empty() && stage.size() > 8 * largest.size();
  const Window& extent = follow ? largest : stage;
  const double border = (follow ? 0.4 : 0.05) * extent.size();
  const double width = std::max(extent.width(), extent.height() / 3) + border;
  const double height = std::max(extent.height(), extent.width() / 8) + border;
  std::vector<Window> windows;
  for (const Moment& moment : moments) {
    windows.push_back(
        (follow && !moment.window.empty() ? moment.window : stage).resized(width, height));
  }
  return windows;
}

/// The end of the colour scale, rounded up to one significant digit. m/s
double scale_top(std::span<const Moment> moments, double reference_speed) {
  double speed = std::max(reference_speed / 10, 1e-9);
  for (const Moment& moment : moments) speed = std::max(speed, moment.top_speed);
  const double decade = std::pow(10, std::floor(std::log10(speed)));
  return std::ceil(speed / decade) * decade;
}

/// A bar of the colours of speed. Of several materials, the first few have a named bar each.
void draw_legend(Canvas& canvas, const Scene& scene, double top_speed) {
  constexpr int thickness = 13;
  constexpr std::size_t most_bars = 6;
  constexpr std::size_t most_letters = 10;
  const bool several = scene.material_count() > 1;
  const int bars = static_cast<int>(std::min(scene.material_count(), most_bars));
  const int length = several ? 160 / bars : 280;
  const int baseline = canvas.height() - legend_height / 2;
  const std::string top = fmt::format("{:g} m/s", top_speed);
  const int pitch = length + letter_width * static_cast<int>(most_letters + 3);
  for (int k = 0; k < bars; ++k) {
    const int left = (canvas.width() - length - (bars - 1 - 2 * k) * pitch) / 2;
    for (int x = 0; x < length; ++x) {
      const double share = x / (length - 1.0);
      for (int y = 0; y < thickness; ++y)
        canvas(left + x, baseline - y) = several ? material_color(k, share) : speed_color(share);
    }
    const std::string name =
        several ? lower_case(material_label(scene, k).substr(0, most_letters)) : "speed  0";
    draw_label(canvas, name, left - letter_width * static_cast<int>(name.size() + 1), baseline);
    if (k + 1 == bars)
      draw_label(canvas, several ? "  pale at " + top : top, left + length + letter_width,
                 baseline);
  }
}

}  // namespace

void write_preview(const std::filesystem::path& path, std::span<const Moment> moments,
                   const Scene& scene, double reference_speed) {
  const std::vector<Window> windows = frame_moments(moments, scene);
  const double top_speed = scale_top(moments, reference_speed);

  const int count = static_cast<int>(moments.size());
  const double aspect = windows.front().width() / windows.front().height();
  const int most_columns = aspect > 2.2 ? 2 : aspect > 0.7 ? 3 : 6;
  const int rows = (count + most_columns - 1) / most_columns;
  const int columns = (count + rows - 1) / rows;
  const int column_width = (picture_width - margin) / columns;
  const int width = std::min(column_width - margin, static_cast<int>(tallest_panel * aspect));
  const int height = static_cast<int>(width / aspect);
  const int row_height = caption_height + height + margin;

  Canvas canvas(picture_width, margin + rows * row_height + legend_height, white);
  const auto draw = [&](std::size_t number) {
    const int i = static_cast<int>(number);
    Canvas panel(2 * width, 2 * height, white);
    draw_panel(panel, windows[i], moments[i], scene, top_speed);
    const int left = i % columns * column_width + (margin + column_width - width) / 2;
    const int top = margin + i / columns * row_height + caption_height;
    paste_halved(canvas, panel, left, top);

    const std::string caption = fmt::format("t = {:.4g} s", moments[i].time);
    const int caption_width = letter_width * static_cast<int>(caption.size());
    draw_label(canvas, caption, left + (width - caption_width) / 2, top - caption_height / 3);
  };
  parallel_each(moments.size(), draw, 1);
  draw_legend(canvas, scene, top_speed);
  write_png(path, canvas);
}

}  // namespace riada
