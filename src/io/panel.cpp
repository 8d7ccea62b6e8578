#include "io/panel.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "io/sight_line.hpp"
#include "physics/vec.hpp"

namespace riada {
namespace {

constexpr Color container_color{0.93F, 0.94F, 0.96F};
constexpr Color obstacle_color{0.70F, 0.69F, 0.67F};
constexpr Vector to_light{-0.15, -0.70, -0.70};  // Right, down and depth.

/// A block of pixels, without its right and bottom edges.
struct Pixels {
  int left, top, right, bottom;
};

/// Whether the surface ends, folds or jumps between two hits that lie `apart` in the view's plane.
bool is_edge(const Hit& here, const Hit& other, const Vector& apart, const View& view) {
  if (here.face < 0 || other.face != here.face) return other.face != here.face;
  const Vector step{apart[0], apart[1], other.depth - here.depth};
  const double jump = dot(step, view.resolve(add_scaled(here.normal, 1, other.normal))) / 2;
  return dot(here.normal, other.normal) < 0.85 || jump * jump > dot(apart, apart);
}

class Panel {
 public:
  Panel(Canvas& canvas, const Window& window, int dimensions)
      : canvas_(canvas),
        depths_(canvas.width(), canvas.height(), infinity),
        window_(window),
        pixel_(window.width() / canvas.width()),
        flat_(dimensions == 2) {}

  /// A container shows the inside of its far walls, and any other solid its near faces.
  void draw_solid(const Solid& solid, const View& view) {
    const Pixels area = pixels_in(window_of(solid.shape, view), line + 1);
    // A mesh would go through all its faces for each tile.
    if (std::holds_alternative<Mesh>(solid.shape)) return draw_area(solid, view, area);
    for (int top = area.top; top < area.bottom; top += tile_side) {
      for (int left = area.left; left < area.right; left += tile_side) {
        const Pixels tile{left, top, std::min(left + tile_side, area.right),
                          std::min(top + tile_side, area.bottom)};
        if (!fill_if_plain(solid, view, tile)) draw_area(solid, view, tile);
      }
    }
  }

  /// Balls in 3D and discs in 2D.
  void draw_drops(const Moment& moment, double top_speed, bool by_material) {
    const double radius = std::max(moment.radius, 1.2 * pixel_);
    for (const auto& [place, speed, material] : moment.drops) {
      const double share = speed / top_speed;
      const Color color = by_material ? material_color(material, share) : speed_color(share);
      const Pixels area = pixels_in(Window::around(place[0], place[1], 2 * radius, 2 * radius), 1);
      for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x) {
          const Vector offset{right_of(x) - place[0], down_of(y) - place[1], 0};
          const double bulge_squared = radius * radius - dot(offset, offset);
          if (bulge_squared < 0) continue;
          const double depth = place[2] - std::sqrt(bulge_squared);
          if (depth >= depths_(x, y)) continue;
          depths_(x, y) = depth;
          canvas_(x, y) = color;
        }
      }
    }
    if (!flat_) light_fluid(std::max(5.0, 2.5 * radius / pixel_));
  }

 private:
  static constexpr int line = 2;  // Width in pixels.
  static constexpr int tile_side = 16;

  /// Where the corners of a tile show the same faces of a box, so does all of it, without a line.
  bool fill_if_plain(const Solid& solid, const View& view, const Pixels& tile) {
    constexpr double side = tile_side + line;
    if (!std::holds_alternative<Box>(solid.shape)) return false;
    Raster<Passage> corners(2, 2);
    pierce(solid.shape, view, {right_of(tile.left), down_of(tile.top), side * pixel_}, corners);
    const Passage& first = corners(0, 0);
    const auto differs = [&](const Passage& other) {
      return other.entry.face != first.entry.face || other.exit.face != first.exit.face;
    };
    if (first.entry.face < 0 || std::ranges::any_of(corners.values(), differs)) return false;

    const Color color = color_of(first, view, solid.container);
    for (int y = tile.top; y < tile.bottom; ++y) {
      for (int x = tile.left; x < tile.right; ++x) {
        const auto depth = [&](const Hit Passage::*hit) {
          const auto rise = [&](const Passage& to) { return (to.*hit).depth - (first.*hit).depth; };
          return (first.*hit).depth + (x - tile.left) * (rise(corners(1, 0)) / side) +
                 (y - tile.top) * (rise(corners(0, 1)) / side);
        };
        fill(x, y, depth(&Passage::entry), depth(&Passage::exit), color, solid.container);
      }
    }
    return true;
  }

  void draw_area(const Solid& solid, const View& view, const Pixels& area) {
    if (area.left >= area.right || area.top >= area.bottom) return;
    Raster<Passage> passages(area.right - area.left + line, area.bottom - area.top + line);
    pierce(solid.shape, view, {right_of(area.left), down_of(area.top), pixel_}, passages);

    const Hit Passage::*shown = solid.container ? &Passage::exit : &Passage::entry;
    for (int y = area.top; y < area.bottom; ++y) {
      for (int x = area.left; x < area.right; ++x) {
        const auto beside = [&](int dx, int dy) -> const Passage& {
          return passages(x - area.left + dx, y - area.top + dy);
        };
        const auto outline = [&](const Hit Passage::*side, double opacity) {
          const Hit& here = beside(0, 0).*side;
          for (const auto& [dx, dy] : {std::pair{line, 0}, {0, line}}) {
            const Hit& other = beside(dx, dy).*side;
            if (!is_edge(here, other, {dx * pixel_, dy * pixel_, 0}, view)) continue;
            blend(x, y, (here.face < 0 ? other : here).depth, ink, opacity);
            return;
          }
        };
        if (const Passage& here = beside(0, 0); here.entry.face >= 0) {
          fill(x, y, here.entry.depth, here.exit.depth, color_of(here, view, solid.container),
               solid.container);
        }
        outline(shown, solid.container && !flat_ ? 0.45 : 0.9);
        if (solid.container) outline(&Passage::entry, 0.3);
      }
    }
  }

  [[nodiscard]] double right_of(int x) const { return window_.left + (x + 0.5) * pixel_; }
  [[nodiscard]] double down_of(int y) const { return window_.top + (y + 0.5) * pixel_; }

  [[nodiscard]] Pixels pixels_in(const Window& part, int margin) const {
    const auto index = [this](double length, int shift, double limit) {
      return static_cast<int>(std::clamp(length / pixel_ + shift, 0.0, limit));
    };
    return {index(part.left - window_.left, 1 - margin, canvas_.width()),
            index(part.top - window_.top, 1 - margin, canvas_.height()),
            index(part.right - window_.left, margin, canvas_.width()),
            index(part.bottom - window_.top, margin, canvas_.height())};
  }

  /// Paints over what lies behind `depth`. In 2D the fluid is always in front.
  void blend(int x, int y, double depth, const Color& color, double opacity) {
    const bool seen = flat_ ? depths_(x, y) == infinity : depth < depths_(x, y);
    if (seen) canvas_(x, y) = mix(canvas_(x, y), color, opacity);
  }

  [[nodiscard]] Color color_of(const Passage& passage, const View& view, bool container) const {
    const Hit& hit = container ? passage.exit : passage.entry;
    const double shadow = flat_ ? 0 : (1 - dot(view.resolve(hit.normal), to_light)) / 2;
    return container ? mix(container_color, black, 0.14 * shadow)
                     : mix(obstacle_color, black, 0.7 * shadow);
  }

  /// For a solid between two depths. Faces let some light through, so that a wall built from a box
  /// does not hide the fluid. They let more through to fluid that the solid holds, as a cup does.
  void fill(int x, int y, double entry, double exit, const Color& color, bool container) {
    if (!container)
      blend(x, y, entry, color, depths_(x, y) < exit ? 0.3 : 0.75);
    else if (depths_(x, y) == infinity)
      blend(x, y, exit, color, 0.8);
  }

  /// Takes the surface's slope, and how much of it is hemmed in, from the depths within `reach`
  /// pixels. That lights the fluid as one surface, however small its particles are.
  void light_fluid(double reach) {
    struct Sample {
      int x, y;
      double nearness;  // One over the distance in pixels.
    };
    constexpr int samples = 24;
    constexpr double golden_angle = 2.39996;  // A spiral of it follows no lattice.
    std::vector<Sample> spiral;
    for (int i = 1; i <= samples / 2; ++i) {
      const auto point = std::polar(reach * std::sqrt(2.0 * i / samples), golden_angle * i);
      const int x = static_cast<int>(std::lround(point.real()));
      const int y = static_cast<int>(std::lround(point.imag()));
      spiral.push_back({x, y, 1 / std::hypot(x, y)});
      spiral.push_back({-x, -y, 1 / std::hypot(x, y)});
    }

    const double per_metre = 1 / pixel_;
    for (int y = 0; y < canvas_.height(); ++y) {
      for (int x = 0; x < canvas_.width(); ++x) {
        if (depths_(x, y) == infinity) continue;
        Vector normal{0, 0, -1};
        double hollow = 0;
        for (const auto& [dx, dy, nearness] : spiral) {
          if (!depths_.contains(x + dx, y + dy)) continue;
          const double rise = (depths_(x + dx, y + dy) - depths_(x, y)) * per_metre;
          const double slope = std::clamp(rise * nearness, -3.0, 3.0) * (1.0 / samples);
          normal = add_scaled(normal, 2 * slope * nearness, {1.0 * dx, 1.0 * dy, 0});
          hollow -= slope;
        }
        const double light = dot(normal, to_light) / std::sqrt(dot(normal, normal));
        const double shadow = 0.5 * (1 - light) + 0.25 * hollow;
        const double gleam = 0.22 * power<8>(std::max(light, 0.0));
        canvas_(x, y) = mix(mix(canvas_(x, y), white, gleam), black, std::clamp(shadow, 0.0, 0.6));
      }
    }
  }

  Canvas& canvas_;
  Raster<double> depths_;  // Of the fluid, m.
  Window window_;
  double pixel_;  // m
  bool flat_;
};

}  // namespace

Color speed_color(double share) {
  constexpr std::array<Color, 5> stops{{{0.11F, 0.36F, 0.78F},
                                        {0.13F, 0.66F, 0.88F},
                                        {0.55F, 0.87F, 0.72F},
                                        {0.99F, 0.80F, 0.25F},
                                        {0.90F, 0.27F, 0.16F}}};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mix(stops[below], stops[below + 1], place - below);
}

Color material_color(std::size_t material, double share) {
  constexpr std::array<Color, 8> colors{{{0.11F, 0.36F, 0.78F},
                                         {0.92F, 0.56F, 0.05F},
                                         {0.05F, 0.58F, 0.40F},
                                         {0.80F, 0.18F, 0.20F},
                                         {0.52F, 0.30F, 0.72F},
                                         {0.48F, 0.32F, 0.18F},
                                         {0.90F, 0.42F, 0.70F},
                                         {0.25F, 0.27F, 0.30F}}};
  return mix(colors[material % colors.size()], white, 0.45 * std::clamp(share, 0.0, 1.0));
}

void draw_panel(Canvas& canvas, const Window& window, const Moment& moment, const Scene& scene,
                double top_speed) {
  Panel panel(canvas, window, scene.dimensions);
  panel.draw_drops(moment, top_speed, scene.material_count() > 1);
  for (const bool containers : {true, false}) {
    for (std::size_t k = 0; k < scene.solids.size(); ++k) {
      if (scene.solids[k].container == containers)
        panel.draw_solid(scene.solids[k], moment.view_of(k, scene.dimensions));
    }
  }
}

}  // namespace riada
