#pragma once

#include "simulation/stage_writer.hpp"
#include "solvers/common.hpp"

// A scene's materials, as the passes see them.
namespace riada {

/// The least and the greatest of one property.
std::pair<double, double> range_of(const Scene& scene, double Material::*property);

Blend<float> blend_of(const Scene& scene);

void add_materials(StageWriter& writer, const Scene& scene);

}  // namespace riada
