#pragma once

#include <nlohmann/json.hpp>

#include "simulation/setup.hpp"

namespace riada::lab {

using Json = nlohmann::ordered_json;

/// All that the page must know to draw a scene and to set its controls. What is drawn is measured
/// from `origin`, so that 32-bit floats resolve it.
Json about(const std::string& title, const Scene& scene, const Setup& setup);

/// 9.81 for 9.81f, where a cast gives 9.8100004196167.
Json decimals(const Vec<float, 3>& vector);

/// Those that the page can change.
Json settings_json(const Settings<float>& settings);

/// Titles and messages quote file names, which need not be UTF-8.
inline std::string json_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace riada::lab
