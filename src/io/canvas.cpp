#include "io/canvas.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {

void paste_halved(Canvas& canvas, const Canvas& picture, int left, int top) {
  for (int y = 0; y + 1 < picture.height(); y += 2) {
    for (int x = 0; x + 1 < picture.width(); x += 2) {
      canvas(left + x / 2, top + y / 2) =
          mix(mix(picture(x, y), picture(x + 1, y), 0.5),
              mix(picture(x, y + 1), picture(x + 1, y + 1), 0.5), 0.5);
    }
  }
}

void write_png(const std::filesystem::path& path, const Canvas& canvas) {
  std::vector<png_byte> samples;
  samples.reserve(3 * canvas.values().size());
  for (const Color& color : canvas.values()) {
    for (const float level : color)
      samples.push_back(std::lrint(255 * std::clamp(level, 0.F, 1.F)));
  }

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.width();
  image.height = canvas.height();
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, 0);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw RunError(fmt::format("cannot encode {}: {}", path.string(), +image.message));
  }
  bytes.resize(size);
  write_whole(path, bytes);
}

}  // namespace riada
