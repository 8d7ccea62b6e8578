#include "lab/about.hpp"

#include <fmt/format.h>

#include "io/scene_file.hpp"
#include "lab/scenery.hpp"
#include "scene/words.hpp"

namespace riada::lab {
namespace {

double decimal(float value) { return std::stod(fmt::format("{}", value)); }

/// A jet that no container holds gets room to be seen.
Box shown_bounds(const Scene& scene, const Setup& setup) {
  constexpr double jet_widths = 8;
  Box bounds = setup.survey.bounds;
  if (setup.enclosure) return bounds;
  for (const Emitter& emitter : scene.emitters) {
    const Opening& opening = emitter.opening;
    const double length = scene.outlets.empty() ? jet_widths * opening.size[0] : 0;
    bounds =
        enclose(bounds, box_at(point_of(opening.center) + length * point_of(opening.direction)));
  }
  return bounds;
}

Json materials_json(const Scene& scene) {
  Json list = Json::array();
  for (std::size_t k = 0; k < scene.material_count(); ++k)
    list.push_back({{"name", material_label(scene, k)}, {"density", scene.material_at(k).density}});
  return list;
}

}  // namespace

Json decimals(const Vec<float, 3>& vector) {
  return {decimal(vector[0]), decimal(vector[1]), decimal(vector[2])};
}

Json settings_json(const Settings<float>& settings) {
  return {{"gravity", decimals(settings.gravity)},
          {"viscosity", decimal(settings.viscosity)},
          {"stiffness", decimal(settings.stiffness)},
          {"rest_density", decimal(settings.rest_density)},
          {"particle_volume", decimal(settings.particle_volume)},
          {"time_step", decimal(settings.time_step)},
          {"longest_step", decimal(settings.longest_step)},
          {"lightness", decimal(settings.lightness)}};
}

Json about(const std::string& title, const Scene& scene, const Setup& setup) {
  const Survey& survey = setup.survey;
  const Vector origin = setup.layout.space.origin;
  const Json file = scene_json(scene);
  return {{"title", title},
          {"dimensions", scene.dimensions},
          {"method", file["solver"]["method"]},
          {"materials", materials_json(scene)},
          {"spacing", scene.spacing},
          {"particles", survey.fluid_particles},
          {"origin", origin},
          {"bounds", shape_json(shown_bounds(scene, setup), 3, origin)["box"]},
          {"periods", periods_of(scene)},
          {"solids", solids_json(scene, origin)},
          {"marks", marks_json(scene, origin)},
          {"reference_speed", survey.reference_speed},
          {"support", decimal(setup.layout.support)},
          {"index", name_of(survey.index)},
          {"settings", settings_json(setup.settings)},
          {"warnings", survey.warnings},
          {"scene", file}};
}

}  // namespace riada::lab
