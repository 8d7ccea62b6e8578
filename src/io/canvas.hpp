#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <vector>

namespace riada {

/// Red, green and blue, each from 0 to 1.
using Color = std::array<float, 3>;

inline constexpr Color black{0, 0, 0};
inline constexpr Color white{1, 1, 1};
inline constexpr Color ink{0.17F, 0.20F, 0.25F};

inline Color mix(const Color& from, const Color& to, double share) {
  const auto channel = [&](int i) {
    return static_cast<float>(from[i] + share * (to[i] - from[i]));
  };
  return {channel(0), channel(1), channel(2)};
}

/// A value for each pixel. Rows run from the top down.
template <class Value>
class Raster {
 public:
  Raster(int width, int height, const Value& fill = {})
      : width_(width), height_(height), values_(static_cast<std::size_t>(width) * height, fill) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool contains(int x, int y) const {
    return x >= 0 && x < width_ && y >= 0 && y < height_;
  }
  Value& operator()(int x, int y) { return values_[y * width_ + x]; }
  const Value& operator()(int x, int y) const { return values_[y * width_ + x]; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

 private:
  int width_;
  int height_;
  std::vector<Value> values_;
};

using Canvas = Raster<Color>;

/// Copies `picture` at half its size, which smooths its edges.
void paste_halved(Canvas& canvas, const Canvas& picture, int left, int top);

/// Throws RunError.
void write_png(const std::filesystem::path& path, const Canvas& canvas);

}  // namespace riada
