#pragma once

#include <filesystem>
#include <span>

#include "io/moment.hpp"

namespace riada {

/// Draws one or more moments side by side as a PNG. Throws RunError.
/// `reference_speed` (m/s) keeps the jitter of still fluid from filling the colour scale.
void write_preview(const std::filesystem::path& path, std::span<const Moment> moments,
                   const Scene& scene, double reference_speed);

}  // namespace riada
