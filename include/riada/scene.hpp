#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "riada/options.hpp"

// A scene, key for key as in its TOML file. Units are SI and the last axis points up.
// Each `source` is the place that messages blame, such as "tank.toml:12".
namespace riada {

struct Box {
  Vector min{};
  Vector max{};
};

/// A disc in 2D.
struct Sphere {
  Vector center{};
  double radius = 0;
};

/// Flat at both ends. In 2D, a bar of width 2 `radius`.
struct Cylinder {
  Vector from{};
  Vector to{};
  double radius = 0;
};

/// Takes the contents of a file into the scene: it scales, then turns about x, y and z, then moves.
struct Placement {
  Vector scale{1, 1, 1};
  Vector rotate{};  ///< Degrees.
  Vector translate{};
};

struct Triangles {
  std::vector<Vector> vertices;
  std::vector<std::array<std::uint32_t, 3>> corners;
};

class Surface;

/// Triangles made ready for a scene by `load_mesh` or `make_mesh`. In 2D, their cut at z = 0.
struct Mesh {
  std::string file;  ///< Absolute. Empty if it was made in code.
  Placement placement;
  std::shared_ptr<const Surface> surface;
  std::shared_ptr<const Triangles> given;  ///< Before the placement, if the scene listed them.
};

using Shape = std::variant<Box, Sphere, Cylinder, Mesh>;

/// A vector that changes with time: amplitude × sin(360° t / period + phase), plus a table. The
/// table is a smooth curve through its rows, and holds its first and last values beyond them.
struct Variation {
  Vector amplitude{};
  double period = 0;          ///< s. 0 leaves the sine out.
  double phase = 0;           ///< Degrees.
  std::vector<double> times;  ///< s, rising.
  std::vector<Vector> values;
  std::string file;  ///< Absolute, if the table came from one.

  [[nodiscard]] bool varies() const { return period > 0 || !times.empty(); }
};

enum class Method { wcsph, classic, dfsph };

struct SolverSettings {
  Method method = Method::wcsph;
  std::optional<double> support;      ///< Interaction radius in spacings.
  std::optional<double> time_step;    ///< s. Without it the step adapts.
  std::optional<double> stiffness;    ///< m²/s², `classic` only.
  std::optional<double> sound_speed;  ///< m/s, `wcsph` only.
  IndexKind neighbors = IndexKind::automatic;
  std::string time_step_source;
  std::optional<double>
      tolerance;  ///< The mean error of density over its rest value, `dfsph` only.
  std::optional<int> max_iterations;  ///< Of one solve, `dfsph` only.
};

/// Where the fluid is expected. It is no wall.
struct Domain {
  Box box;
  std::array<bool, 3> periodic{};
  std::string source;
};

struct Material {
  double density = 1000;              ///< kg/m³
  double kinematic_viscosity = 1e-6;  ///< m²/s
  double surface_tension = 0;         ///< N/m, against air.
  std::string name;
};

/// Particles from a file, in the scene's coordinates.
struct Cloud {
  std::string file;  ///< Absolute. Empty if it was made in code.
  Placement placement;
  std::vector<Vector> positions;
  std::vector<Vector> velocities;  ///< Added to the fluid's. It may be empty.
};

struct Fluid {
  Shape shape;                         ///< With a cloud, the box half a spacing around it.
  std::shared_ptr<const Cloud> cloud;  ///< Takes the place of the lattice.
  Vector velocity{};
  std::array<std::string, 3>
      formulas;                       ///< In x, y and z. One that is given replaces its component.
  std::optional<std::size_t> within;  ///< The solid, a container, that trims this block.
  std::string source;
  std::size_t material = 0;  ///< See Scene::material_at.
};

enum class Wall { no_slip, free_slip };

/// A surface that moves along itself, as a belt does.
struct Slide {
  Vector velocity{};  ///< m/s
  Vector face{};      ///< The outward normal of the side that slides. Zero means every side.
};

/// What lets the fluid, gravity and other solids move a solid. In 2D, per metre of depth.
struct Body {
  std::optional<double> density;                 ///< kg/m³. Either this or the mass.
  std::optional<double> mass;                    ///< kg
  std::optional<std::array<Vector, 3>> inertia;  ///< kg m², about the centre, as it is drawn.
  std::array<bool, 6> locked{};                  ///< Along x, y and z, and about them.
};

/// In 2D, turning is about z.
struct Solid {
  std::string name;
  Shape shape;
  bool container = false;  ///< Hollow and closed.
  Wall wall = Wall::no_slip;
  Slide slide;
  std::optional<Vector> center;  ///< Of turning, of torque and of mass. By default the centroid.
  Vector velocity{};             ///< m/s. A free body starts with it, and any other keeps it.
  Vector angular_velocity{};     ///< Degrees a second, likewise.
  Variation translation;         ///< m. It counts from its value at t = 0.
  Variation rotation;            ///< Degrees about x, then y, then z, likewise.
  std::optional<Body> body;      ///< It excludes the two variations.
  std::string source;
  double contact_angle = 90;  ///< Degrees, through a fluid that has surface tension.

  [[nodiscard]] bool moves() const {
    return body || velocity != Vector{} || angular_velocity != Vector{} || translation.varies() ||
           rotation.varies();
  }
};

/// A flat rectangle or disc that fluid passes through. In 2D, a line.
struct Opening {
  Vector center{};
  Vector direction{};  ///< Of the flow. A unit vector.
  /// The width is level, or along x if the opening is. A disc has its diameter for both. In 2D
  /// there is only the width.
  std::array<double, 2> size{};
  bool round = false;
};

/// A nozzle, or the inlet of a channel.
struct Emitter {
  Opening opening;
  double speed = 0;     ///< m/s
  Variation variation;  ///< Its first component is added to the speed.
  double start = 0;     ///< s
  std::optional<double> stop;
  std::string source;
  std::size_t material = 0;  ///< See Scene::material_at.
};

/// The end of a channel, which holds a pressure and takes the fluid that passes it.
struct Outlet {
  Opening opening;
  std::optional<double> level;  ///< The height of still water beyond it. Without one, 0 Pa.
  std::string source;
};

/// A sink deletes the fluid that enters it. An absorber calms it, so that waves do not return.
struct Zone {
  Shape shape;  ///< Not a mesh.
  std::string source;
};

enum class ProbeType { height, pressure, velocity, force, torque };

struct Probe {
  std::string name;
  ProbeType type = ProbeType::height;
  Vector at{};
  std::optional<std::size_t> solid;  ///< The one that bears the load, or that carries `at` along.
  std::string source;

  [[nodiscard]] bool reads_load() const {
    return type == ProbeType::force || type == ProbeType::torque;
  }

  /// How many numbers it reads.
  [[nodiscard]] int width(int dimensions) const {
    if (type == ProbeType::torque) return dimensions == 3 ? 3 : 1;
    return type == ProbeType::velocity || type == ProbeType::force ? dimensions : 1;
  }
};

struct OutputSettings {
  double frame_interval = 0;       ///< s. 0 writes no frames.
  double probe_interval = 0;       ///< s
  double checkpoint_interval = 0;  ///< s. With 0, only wall time and the end bring one.
};

struct Scene {
  int dimensions = 3;
  double spacing = 0;          ///< m between particles.
  double particle_volume = 1;  ///< In units of spacing^dimensions.
  double duration = 0;         ///< s
  Vector gravity{0, 0, -9.81};
  Variation gravity_variation;  ///< Added to `gravity`.
  SolverSettings solver;
  std::optional<Domain> domain;
  Material material;  ///< The first that the fluid blocks or the emitters use.
  std::vector<Fluid> fluids;
  std::vector<Solid> solids;
  std::vector<Emitter> emitters;
  std::vector<Outlet> outlets;
  std::vector<Zone> sinks;
  std::vector<Zone> absorbers;
  std::vector<Probe> probes;
  OutputSettings output;
  std::string spacing_source;
  std::vector<Material> other_materials;  ///< In the order of their first use.

  /// Blocks, emitters and frames count the materials from 0: `material`, and then the others.
  [[nodiscard]] std::size_t material_count() const { return 1 + other_materials.size(); }
  [[nodiscard]] const Material& material_at(std::size_t number) const {
    return number == 0 ? material : other_materials.at(number - 1);
  }
};

/// Reads a scene file, or the built-in example of that name, and applies each `KEY=VALUE`.
/// Throws InputError.
Scene load_scene(const std::string& file_or_example, const std::vector<std::string>& settings = {});

/// The same for TOML text. Messages call it `name`.
Scene parse_scene(std::string_view text, const std::string& name,
                  const std::vector<std::string>& settings = {});

/// The names of the built-in examples.
std::vector<std::string> example_names();

}  // namespace riada
