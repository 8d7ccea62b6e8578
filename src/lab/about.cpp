#include "lab/about.hpp"

#include <fmt/format.h>

#include "io/scene_file.hpp"

namespace riada::lab {
namespace {

/// 9.81 for 9.81f, where a cast gives 9.8100004196167.
double decimal(float value) { return std::stod(fmt::format("{}", value)); }

}  // namespace

Json settings_json(const Settings<float>& settings) {
  const auto& gravity = settings.gravity;
  return {{"gravity", {decimal(gravity[0]), decimal(gravity[1]), decimal(gravity[2])}},
          {"viscosity", decimal(settings.viscosity)},
          {"stiffness", decimal(settings.stiffness)},
          {"rest_density", decimal(settings.rest_density)},
          {"particle_volume", decimal(settings.particle_volume)},
          {"time_step", decimal(settings.time_step)},
          {"longest_step", decimal(settings.longest_step)}};
}

Json about(const std::string& title, const Scene& scene, const Setup& setup) {
  const Survey& survey = setup.survey;
  const Vector origin = setup.layout.space.origin;
  const Json file = scene_json(scene);
  Json solids = Json::array();
  for (const Solid& solid : scene.solids) {
    Json& entry = solids.emplace_back(shape_json(solid.shape, 3, origin));
    entry["name"] = solid.name;
    entry["container"] = solid.container;
  }
  return {{"title", title},
          {"dimensions", scene.dimensions},
          {"method", file["solver"]["method"]},
          {"spacing", scene.spacing},
          {"particles", survey.fluid_particles},
          {"origin", origin},
          {"bounds", shape_json(survey.bounds, 3, origin)["box"]},
          {"solids", solids},
          {"reference_speed", survey.reference_speed},
          {"support", decimal(setup.layout.support)},
          {"index", name_of(survey.index)},
          {"settings", settings_json(setup.settings)},
          {"warnings", survey.warnings},
          {"scene", file}};
}

}  // namespace riada::lab
