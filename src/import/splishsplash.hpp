#pragma once

#include <map>
#include <optional>

#include "import/draft.hpp"
#include "import/node.hpp"

// From a scene of SPlisHSPlasH 2.16 to one of Riada. docs/import.md gives the rules.
namespace riada::importing {

/// Throws InputError.
Draft import_splishsplash(const std::filesystem::path& file);

/// SPlisHSPlasH gives a particle this share of a cube whose side is its diameter.
constexpr double particle_volume = 0.8;

/// What all parts of a scene depend on.
struct Setting {
  int dimensions = 3;
  double spacing = 0;  ///< m, a particle's diameter.
  double step = 0;     ///< s, the longest that SPlisHSPlasH would take.
  bool two_sided_walls = false;

  /// From y up to the last axis up. It serves for angular velocities too.
  [[nodiscard]] Point upright(const Point& p) const {
    return dimensions == 2 ? p : Point{{p[0], -p[2], p[1]}};
  }

  /// A vector of the source, as the scene has it.
  [[nodiscard]] std::string text(const Point& p) const {
    return vector_text(upright(p), dimensions);
  }
};

/// How the fluids meet solids. There it belongs to a material, and here to a solid.
struct Wetting {
  bool no_slip = false;
  std::optional<double> contact_angle;  ///< Degrees.
};

/// Where a setting is: in the object that is named after its method, or, as before release 2.16,
/// beside that.
inline Node parameter(const Node& parent, const std::string& method, const std::string& key) {
  return parent[method] ? parent[method][key] : parent[key];
}

inline std::string material_of(const Node& fluid) { return fluid["id"].text("Fluid"); }

// materials.cpp
/// By name, the entries of all materials that some fluid has. That of an undefined one is empty.
std::map<std::string, Node> used_materials(const Node& top);
Wetting import_materials(const Node& top, const Setting& setting, Draft& draft);

// fluids.cpp and emitters.cpp. Each returns a point of the scene within each fluid.
std::vector<Point> import_fluids(const Node& top, const Setting& setting, Draft& draft);
std::vector<Point> import_emitters(const Node& top, const Setting& setting, Draft& draft);

// solids.cpp
void import_solids(const Node& top, const Setting& setting, const Wetting& wetting,
                   const std::vector<Point>& wet_points, Draft& draft);

// shapes.cpp
/// From an entry's own frame to the scene's. It turns about `axis`, unless it names another.
Placement placement_of(const Node& entry, const Setting& setting,
                       const Point& axis = along_axis(0));
/// The mesh that `name` names, or the box, sphere or cylinder that it is.
Shape shape_of(const Node& name, const Placement& placement, int dimensions);

}  // namespace riada::importing
