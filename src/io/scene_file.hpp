#pragma once

#include <nlohmann/json_fwd.hpp>

#include "riada/scene.hpp"

namespace riada {

/// A scene under the keys of its file. A lone material without a name is `materials.water`.
nlohmann::ordered_json scene_json(const Scene& scene);

/// A shape under its key, such as {"box": {"min": ..., "max": ...}}, measured from `origin`.
nlohmann::ordered_json shape_json(const Shape& shape, int dimensions, const Vector& origin = {});

/// TOML that `load_scene` reads as the same scene, wherever it is saved.
std::string scene_text(const Scene& scene);

}  // namespace riada
