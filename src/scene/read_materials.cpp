// What the fluids are made of.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/limits.hpp"
#include "scene/reading.hpp"

namespace riada {
namespace {

using Materials = std::map<std::string, Material>;

constexpr std::string_view other_methods = R"(needs the method "wcsph" or "dfsph")";

Materials read_definitions(const Entry& entry) {
  const Material water{.name = "water"};
  Materials materials{{water.name, water}};
  for (const std::string& name : entry.keys()) {
    const Entry table =
        entry[name].with_keys({"density", "kinematic_viscosity", "surface_tension"});
    materials[name] = {
        table["density"].optional_number(limits::density).value_or(water.density),
        table["kinematic_viscosity"]
            .optional_number(limits::viscosity)
            .value_or(water.kinematic_viscosity),
        table["surface_tension"]
            .optional_number(limits::surface_tension)
            .value_or(water.surface_tension),
        name,
    };
  }
  return materials;
}

const Material& find_material(const Entry& entry, const Materials& materials) {
  const auto found = materials.find(entry ? entry.name() : "water");
  if (found != materials.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [name, material] : materials) names.emplace_back(name);
  entry.reject(fmt::format("\"{}\", or define it under [materials.{}]",
                           fmt::join(names, "\" or \""), entry.name()));
}

/// `entry` is the first to name `added`.
void require_company(const Entry& entry, const Material& added, const std::vector<Material>& used,
                     Method method) {
  if (used.size() == limits::materials)
    entry.fail(fmt::format("is one more than the limit of {} materials; merge some", used.size()));
  for (const Material& other : used) {
    const auto [light, heavy] = std::minmax(added.density, other.density);
    if (heavy > limits::density_ratio * light) {
      entry.fail(fmt::format(
          "has the density {:g} kg/m³ beside {:g} for \"{}\"; keep them within a factor of {:g}, "
          "and leave air out",
          added.density, other.density, other.name, limits::density_ratio));
    }
    if (method == Method::classic &&
        (light != heavy || added.kinematic_viscosity != other.kinematic_viscosity)) {
      entry.fail(fmt::format("differs from \"{}\", which {}", other.name, other_methods));
    }
  }
}

}  // namespace

void read_materials(const Entry& top, Scene& scene) {
  if (scene.fluids.empty() && scene.emitters.empty())
    top["fluid"].reject("a [[fluid]] block with a shape or particles, or an [[emitter]]");
  const Materials materials = read_definitions(top["materials"]);
  std::vector<Material> used;
  const auto number_of = [&](const Entry& entry) -> std::size_t {
    const Material& material = find_material(entry, materials);
    const auto known = std::ranges::find(used, material.name, &Material::name);
    if (known != used.end()) return known - used.begin();
    require_company(entry, material, used, scene.solver.method);
    if (scene.solver.method == Method::classic && material.surface_tension > 0)
      top["materials"][material.name]["surface_tension"].fail(std::string(other_methods));
    used.push_back(material);
    return used.size() - 1;
  };
  const auto assign = [&](const Entry& list, auto& blocks) {
    std::size_t k = 0;
    for (const Entry& block : list.blocks()) blocks[k++].material = number_of(block["material"]);
  };
  assign(top["fluid"], scene.fluids);
  assign(top["emitter"], scene.emitters);
  scene.material = used.front();
  scene.other_materials.assign(used.begin() + 1, used.end());
}

}  // namespace riada
