#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>
#include <span>

#include "geometry/region.hpp"

namespace riada {

/// A small tank drawn by chance, as the text of a scene with default numerics. Lengths are drawn in
/// spacings. No driven solid closes on another, and no emitter overfills the tank.
class RandomScene {
 public:
  explicit RandomScene(unsigned seed) : chance_(seed), dimensions_(seed % 3 == 2 ? 3 : 2) {
    spacing_ = spread(1e-5, 10);
    size_ = dimensions_ == 2 ? Point{whole(28, 44), whole(24, 36), 0}
                             : Point{whole(18, 22), whole(9, 11), whole(14, 16)};
    const double height = size_[up()] * spacing_;
    const bool taut = happens(0.35);
    const double gravity = taut && happens(0.25) ? 0 : happens(0.8) ? 9.81 : spread(0.1, 1000);
    const std::string materials = draw_materials(taut);
    speed_ = std::sqrt(2 * gravity * height + capillarity_ / spacing_);
    duration_ = 6 * height / speed_;
    Point pull;
    pull[up()] = -gravity;
    pull[0] = happens(0.25) ? between(-0.3, 0.3) * gravity : 0;
    add("dimensions = {}\nspacing = {}\nduration = {:.4g}\ngravity = {}\n{}", dimensions_, spacing_,
        duration_, vector(pull, 1), materials);

    const bool shaken = draw_tank();
    draw_fluids();
    const bool driven = !shaken && happens(0.25);
    for (const double place : {0.27, 0.73}) {
      if (happens(0.5)) draw_solid(place, shaken, driven);
    }
    if (!shaken && happens(0.3)) draw_emitter();
    if (happens(0.15)) add("[[sink]]\nsphere = {}", sphere({size_[0], 0, 0}, 5));
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] double duration() const { return duration_; }

  /// That of a fall through the whole tank and of surface tension, m/s. Nothing is driven faster.
  [[nodiscard]] double speed() const { return speed_; }

  /// Whether a point is in the tank, wherever that has been shaken to.
  [[nodiscard]] bool holds(const Vector& point) const {
    for (int a = periodic_ ? up() : 0; a < dimensions_; ++a) {
      if (!(abs(point[a] / spacing_ - size_[a] / 2) < size_[a] / 2 + 3)) return false;
    }
    return true;
  }

 private:
  // The standard's distributions differ between libraries.
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(chance_()) / 0x1p32;
  }
  bool happens(double share) { return between(0, 1) < share; }
  double whole(double low, double high) { return std::floor(between(low, high + 1)); }

  /// Even in the logarithm, and of two digits.
  double spread(double low, double high) {
    return std::stod(fmt::format("{:.2g}", low * std::pow(high / low, between(0, 1))));
  }

  [[nodiscard]] int up() const { return dimensions_ - 1; }

  template <class... Values>
  void add(fmt::format_string<Values...> lines, Values&&... values) {
    text_ += fmt::format(lines, std::forward<Values>(values)...) + '\n';
  }

  [[nodiscard]] std::string vector(const Point& point, double unit) const {
    const Vector scaled = vector_of(unit * point);
    return fmt::format("[{:.6g}]", fmt::join(std::span(scaled).first(dimensions_), ", "));
  }

  [[nodiscard]] std::string box(const Point& min, const Point& max) const {
    return fmt::format("{{ min = {}, max = {} }}", vector(min, spacing_), vector(max, spacing_));
  }

  [[nodiscard]] std::string sphere(const Point& center, double radius) const {
    return fmt::format("{{ center = {}, radius = {:.4g} }}", vector(center, spacing_),
                       radius * spacing_);
  }

  /// About the level axis across the tank.
  [[nodiscard]] std::string turn(double degrees) const {
    return dimensions_ == 2 ? fmt::format("{:.4g}", degrees) : vector({0, degrees, 0}, 1);
  }

  Point within(double size) {
    return {between(-size, size), between(-size, size),
            dimensions_ == 3 ? between(-size, size) : 0};
  }

  std::string draw_materials(bool taut) {
    std::string text;
    materials_ = happens(0.6) ? 1 : static_cast<int>(whole(2, 3));
    for (int k = 0; k < materials_; ++k) {
      const double density = k == 0 ? 1000 : spread(50, 2000);
      const double viscosity = happens(0.5) ? 1e-6 : spread(1e-5, 100);
      const double tension = taut && (k == 0 || happens(0.5)) ? spread(0.02, 0.5) : 0;
      lightest_ = std::min(lightest_, density);
      capillarity_ = std::max(capillarity_, tension);
      text += fmt::format(
          "materials.m{} = {{ density = {}, kinematic_viscosity = {}, surface_tension = {} }}\n", k,
          density, viscosity, tension);
    }
    capillarity_ /= lightest_;
    return text;
  }

  void draw_wall() {
    if (happens(0.25)) add("wall = \"free-slip\"");
    if (capillarity_ > 0 && happens(0.7)) add("contact_angle = {}", whole(0, 180));
  }

  /// Returns whether it moves.
  bool draw_tank() {
    periodic_ = happens(0.25);
    if (periodic_) {
      const std::array axes{true, dimensions_ == 3 && happens(0.5), false};
      add("[domain]\nmin = {}\nmax = {}\nperiodic = [{}]", vector({}, 1), vector(size_, spacing_),
          fmt::join(std::span(axes).first(dimensions_), ", "));
    }
    add("[[solid]]\nname = \"tank\"\ncontainer = true\nbox = {}", box({}, size_));
    draw_wall();
    if (periodic_ || happens(0.75)) return false;
    draw_oscillation(4);
    return true;
  }

  void draw_oscillation(double most_degrees) {
    const Point sway = within(1);
    const double degrees = between(0, most_degrees);
    add("oscillate = {{ translate = {}, rotate = {}, period = {:.4g} }}", vector(sway, spacing_),
        turn(degrees), between(0.3, 1) * duration_);
  }

  /// A pool or a column, and above it a drop or a layer of each further material.
  void draw_fluids() {
    Point top = size_;
    top[up()] *= between(0.3, 0.45);
    if (happens(0.5)) top[0] *= between(0.35, 0.7);
    add("[[fluid]]\nmaterial = \"m0\"\nwithin = \"tank\"\nbox = {}", box({}, top));
    for (int k = happens(0.4) ? 0 : 1; k < materials_; ++k) {
      add("[[fluid]]\nmaterial = \"m{}\"\nwithin = \"tank\"", k);
      if (happens(0.4)) {
        top[up()] = std::min(top[up()] + 3, 0.65 * size_[up()]);
        add("box = {}", box({}, top));
        continue;
      }
      Point center = 0.5 * size_;
      center[0] = between(0.2, 0.8) * size_[0];
      center[up()] = 0.7 * size_[up()];
      add("sphere = {}", sphere(center, between(0.12, 0.25) * size_[up()]));
      add("velocity = {}", vector(within(0.4), speed_));
    }
  }

  /// A free body meets no driven solid but the tank.
  void draw_solid(double place, bool shaken, bool driven) {
    const bool free = shaken || (!driven && happens(0.6));
    const double radius = dimensions_ == 2 ? between(2, 4) : between(1.5, 2);
    Point center = 0.5 * size_;
    center[0] = place * size_[0];
    center[up()] = (free || driven ? between(0.35, 0.6) : between(0, 0.5)) * size_[up()];
    const Point half = radius * (Point{0.7, 0.7, 0.7} + within(0.3));
    if (happens(0.5))
      add("[[solid]]\nsphere = {}", sphere(center, radius));
    else
      add("[[solid]]\nbox = {}", box(center - half, center + half));
    draw_wall();
    if (free) add("density = {}", spread(100, 8000));
    if (driven && happens(0.5)) return draw_oscillation(30);
    if (!driven && (!free || happens(0.5))) return;
    add("angular_velocity = {}", turn(between(-20, 20) * speed_ / (radius * spacing_)));
  }

  /// It adds a tenth of the tank at most.
  void draw_emitter() {
    Point center = 0.5 * size_;
    center[up()] = size_[up()] - 3;
    Point direction;
    direction[0] = between(-0.5, 0.5);
    direction[up()] = -1;
    const double radius = between(1, 2.5);
    const double speed = between(0.1, 0.5) * speed_;
    const double length = dimensions_ == 2
                              ? size_[0] * size_[1] / (20 * radius)
                              : size_[0] * size_[1] * size_[2] / (32 * radius * radius);
    add("[[emitter]]\nmaterial = \"m{}\"\ndisc = {}\ndirection = {}\nspeed = {:.4g}\nstop = {:.4g}",
        materials_ - 1, sphere(center, radius), vector(direction, 1), speed,
        length * spacing_ / speed);
  }

  std::mt19937 chance_;
  int dimensions_;
  double spacing_ = 0;
  Point size_;
  bool periodic_ = false;
  int materials_ = 1;
  double lightest_ = 1000;
  double capillarity_ = 0;  ///< The greatest surface tension over the least density, m³/s².
  double speed_ = 0;
  double duration_ = 0;
  std::string text_;
};

}  // namespace riada
