#include "simulation/materials.hpp"

namespace riada {

std::pair<double, double> range_of(const Scene& scene, double Material::*property) {
  std::pair range{scene.material.*property, scene.material.*property};
  for (const Material& other : scene.other_materials)
    range = {std::min(range.first, other.*property), std::max(range.second, other.*property)};
  return range;
}

Blend<float> blend_of(const Scene& scene) {
  const auto [lightest, heaviest] = range_of(scene, &Material::density);
  const auto [thinnest, thickest] = range_of(scene, &Material::kinematic_viscosity);
  Blend<float> blend{.mixed = flag<float>(lightest != heaviest || thinnest != thickest),
                     .least_ease = narrow(scene.material.density / heaviest),
                     .greatest_ease = narrow(scene.material.density / lightest)};
  for (const Material& other : scene.other_materials) {
    blend.thickest = std::max(blend.thickest, narrow(other.kinematic_viscosity));
    blend.tautest = std::max(blend.tautest, narrow(other.surface_tension));
  }
  return blend;
}

void add_materials(StageWriter& writer, const Scene& scene) {
  std::vector<Matter<float>> rows;
  rows.reserve(scene.other_materials.size());
  for (const Material& other : scene.other_materials) {
    rows.push_back({narrow(scene.material.density / other.density),
                    narrow(other.kinematic_viscosity), narrow(other.surface_tension)});
  }
  writer.directory.materials = writer.add(rows);
}

}  // namespace riada
