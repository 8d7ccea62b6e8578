// From the coefficients of many models to a viscosity in m²/s and a surface tension in N/m.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "import/splishsplash.hpp"
#include "io/input_file.hpp"
#include "scene/limits.hpp"

namespace riada::importing {
namespace {

struct ViscosityModel {
  const char* name;
  bool per_step;  ///< Its coefficient is the share of the strain rate that a step takes away.
  bool sticks;    ///< It has friction at walls, whatever the scene says.
};

/// By viscosityMethod, from 1.
constexpr std::array<ViscosityModel, 6> viscosity_models{{
    {"Standard viscosity", false, false},
    {"Bender and Koschier 2017", true, true},
    {"Peer et al. 2015", true, false},
    {"Peer et al. 2016", true, false},
    {"Takahashi et al. 2015 (improved)", false, true},
    {"Weiler et al. 2018", false, false},
}};

/// The surface tension is factor × coefficient × density^a × spacing^b. The powers follow from the
/// model's force, and docs/import.md says where the factor comes from.
struct TensionModel {
  const char* name;
  double factor;
  int density_power;
  std::array<int, 2> spacing_power;  ///< In 2D and in 3D.
  bool adheres;
};

constexpr const char* jeske = "Jeske et al. 2023";

/// By surfaceTensionMethod, from 1.
constexpr std::array<TensionModel, 5> tension_models{{
    {"Becker & Teschner 2007", 0.036, 1, {1, 0}, true},
    {"Akinci et al. 2013", 0.04, 2, {1, 2}, true},
    {"He et al. 2014", 0.001, 0, {-1, -1}, true},
    {jeske, 0.052, 0, {1, 0}, true},
    {"Zorilla, Ritter, et al. 2020", 0.8, 0, {-1, -2}, false},
}};

/// Null for method 0.
template <class Model, std::size_t count>
const Model* chosen(const Node& method, std::size_t otherwise,
                    const std::array<Model, count>& models) {
  const std::size_t number = method.choice(otherwise, count + 1);
  return number == 0 ? nullptr : &models[number - 1];
}

/// What a material comes to, in SI units.
struct Properties {
  double density = 0;
  double viscosity = 0;
  double wall_viscosity = 0;
  double tension = 0;
  std::optional<double> contact_angle;
};

class MaterialReader {
 public:
  MaterialReader(const std::string& name, Node entry, const Setting& setting, Draft& draft)
      : name_(quote(name)), entry_(std::move(entry)), setting_(setting), draft_(draft) {}

  Properties read() {
    found_.density = entry_["density0"].number(1000, limits::density.min, limits::density.max);
    if (const auto* model = chosen(entry_["viscosityMethod"], 1, viscosity_models))
      add_viscosity(*model);
    add_smoothing(parameter(entry_, "XSPH", "xsph"), parameter(entry_, "XSPH", "xsphBoundary"));
    if (const auto* model = chosen(entry_["surfaceTensionMethod"], 0, tension_models))
      add_tension(*model);
    if (entry_["vorticityMethod"].number(0) != 0)
      note("the vorticity model is left out, so small eddies fade sooner");
    if (entry_["dragMethod"].number(0) != 0)
      note("the drag of the air is left out, so spray and falling fluid are faster");
    return found_;
  }

 private:
  void note(std::string_view what) { draft_.note(fmt::format("In {}, {}.", name_, what)); }

  void add_viscosity(const ViscosityModel& model) {
    const Node given = parameter(entry_, model.name, "viscosity");
    const double coefficient = given.number(0.01, 0, model.per_step ? 1 : 1e6);
    found_.viscosity = coefficient;
    if (model.per_step) {
      // An implicit step damps a wave of number k by the share x / (1 + x), where x = ν k² Δt.
      // Here 1 / k is the model's support.
      const double share = std::min(coefficient, 0.99);
      found_.viscosity = share / (1 - share) * std::pow(2 * setting_.spacing, 2) / setting_.step;
    }
    found_.wall_viscosity = model.sticks
                                ? found_.viscosity
                                : parameter(entry_, model.name, "viscosityBoundary").number(0, 0);
    if (&model == viscosity_models.data() && given) return;
    note(fmt::format("the {} {:g} of {} becomes {:.3g} m²/s", given ? "coefficient" : "default",
                     coefficient, model.name, found_.viscosity));
  }

  /// XSPH moves a velocity toward its neighbours' mean by a share in each step. That is diffusion,
  /// with half the second moment of the cubic spline, which is 0.3 spacings² along an axis.
  void add_smoothing(const Node& share, const Node& wall_share) {
    const double unit = 0.15 * setting_.spacing * setting_.spacing / setting_.step;
    const double added = unit * share.number(0, 0);
    found_.viscosity += added;
    found_.wall_viscosity += unit * wall_share.number(0, 0);
    if (added > 0) note(fmt::format("XSPH becomes {:.3g} m²/s more of viscosity", added));
  }

  void add_tension(const TensionModel& model) {
    const auto given = [&](const char* key) { return parameter(entry_, model.name, key); };
    const double coefficient = given("surfaceTension").number(0.05, 0);
    found_.tension = model.factor * coefficient * std::pow(found_.density, model.density_power) *
                     std::pow(setting_.spacing, model.spacing_power[setting_.dimensions - 2]);
    note(fmt::format("the surface tension {:g} of {} becomes {:.3g} N/m", coefficient, model.name,
                     found_.tension));
    const double adhesion = model.adheres ? given("surfaceTensionBoundary").number(0.01, 0) : 0;
    if (coefficient > 0) {
      // Young and Dupré. Particles resolve neither a perfect film nor a perfect bead.
      const double cosine = std::min(2 * adhesion / coefficient - 1, 1.0);
      found_.contact_angle =
          std::clamp(std::round(std::acos(cosine) * 180 / std::numbers::pi), 30.0, 150.0);
    }
    if (model.name != std::string_view(jeske)) return;
    const double added = given("surfaceTensionViscosity").number(0, 0);
    found_.viscosity += added;
    found_.wall_viscosity += given("surfaceTensionViscosityBoundary").number(0, 0);
    if (added > 0) note(fmt::format("that model adds {:g} m²/s of viscosity", added));
    add_smoothing(given("surfaceTensionXSPH"), given("surfaceTensionXSPHBoundary"));
  }

  std::string name_;
  Node entry_;
  const Setting& setting_;
  Draft& draft_;
  Properties found_;
};

}  // namespace

std::map<std::string, Node> used_materials(const Node& top) {
  std::map<std::string, Node> materials;
  for (const char* list : {"FluidBlocks", "FluidModels", "Emitters"}) {
    for (const Node& fluid : top[list].items())
      materials.emplace(material_of(fluid), top.nowhere());
  }
  for (const Node& entry : top["Materials"].items()) {
    if (const auto used = materials.find(material_of(entry)); used != materials.end())
      used->second = entry;
  }
  return materials;
}

Wetting import_materials(const Node& top, const Setting& setting, Draft& draft) {
  Wetting wetting;
  for (const auto& [name, entry] : used_materials(top)) {
    const Properties found = MaterialReader(name, entry, setting, draft).read();
    draft.open(fmt::format("[materials.{}]", string_text(name)),
               entry ? entry.path() : "SPlisHSPlasH's default");
    draft.put("density", found.density);
    draft.put("kinematic_viscosity", found.viscosity);
    if (found.tension > 0) draft.put("surface_tension", fmt::format("{:.3g}", found.tension));
    wetting.no_slip = wetting.no_slip || found.wall_viscosity > 0.1 * found.viscosity;
    if (!wetting.contact_angle) wetting.contact_angle = found.contact_angle;
  }
  return wetting;
}

}  // namespace riada::importing
