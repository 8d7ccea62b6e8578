#pragma once

#include "riada/scene.hpp"

namespace riada {

/// Holds a scene that was built or changed in code to the rules and limits of a scene file. It
/// opens no file. Throws InputError.
void check_scene(const Scene& scene);

/// Throws what `parse_scene` would, but takes the scene's mesh files on trust.
void check_scene_text(std::string_view text, const std::string& name);

}  // namespace riada
