#pragma once

#include <filesystem>
#include <map>

#include "riada/scene.hpp"
#include "scene/entry.hpp"

// The parts of the scene's reader. docs/scene.md is the reference. Each throws InputError.
namespace riada {

/// Where the files that a scene names are.
struct Files {
  std::filesystem::path folder;  ///< Empty for the current one.
  bool opens_meshes = true;      ///< If not, they are left empty.
  bool opens_clouds = true;      ///< Likewise.

  /// The absolute path of the file that `entry` names.
  [[nodiscard]] std::string find(const Entry& entry) const;
};

/// Names that only one entry may take.
class Names {
 public:
  void claim(const std::string& name, const Entry& entry);

 private:
  std::map<std::string, Entry> owners_;
};

// parse_scene.cpp
Scene read_scene(const toml::table& document, const Files& files);

// read_shape.cpp
Box read_corners(const Entry& table, int dimensions);
Placement read_placement(const Entry& table, int dimensions);
/// False if `table` has one of the keys that stand in place of its `file`.
bool is_from_file(const Entry& table, const Words& otherwise);
void require_one_shape(const Entry& block, const Words& kinds);
Shape read_shape(const Entry& block, int dimensions, const Files& files);

// read_variation.cpp
Variation read_gravity_variation(const Entry& entry, int dimensions, const Files& files);
/// `oscillate` and `motion`.
void read_motion(const Entry& block, int dimensions, const Files& files, Solid& solid);
void read_speed(const Entry& entry, const Files& files, Emitter& emitter);

// read_solids.cpp
std::vector<Solid> read_solids(const Entry& list, int dimensions, const Files& files);
/// None if `entry` is absent, or names no solid.
std::optional<std::size_t> find_solid(const Entry& entry, const std::vector<Solid>& solids);

// read_materials.cpp
/// `scene` has its solver, its fluids and its emitters.
void read_materials(const Entry& top, Scene& scene);

// read_fluids.cpp
/// `scene` has its spacing and its solids.
std::vector<Fluid> read_fluids(const Entry& list, const Scene& scene, const Files& files);
/// The box half a spacing around a cloud that is sound. Messages call it `source`.
Box check_cloud(const Cloud& cloud, const Scene& scene, const std::string& source);
std::vector<Emitter> read_emitters(const Entry& list, int dimensions, const Files& files);
std::vector<Outlet> read_outlets(const Entry& list, int dimensions);
std::vector<Zone> read_zones(const Entry& list, int dimensions);

}  // namespace riada
