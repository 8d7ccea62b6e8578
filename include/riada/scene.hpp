#pragma once

#include <array>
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

using Shape = std::variant<Box, Sphere, Cylinder>;

enum class Method { wcsph, classic };

struct SolverSettings {
  Method method = Method::wcsph;
  std::optional<double> support;      ///< Interaction radius in spacings.
  std::optional<double> time_step;    ///< s. Without it the step adapts.
  std::optional<double> stiffness;    ///< m²/s², `classic` only.
  std::optional<double> sound_speed;  ///< m/s, `wcsph` only.
  IndexKind neighbors = IndexKind::automatic;
  std::string time_step_source;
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
};

struct Fluid {
  Shape shape;
  Vector velocity{};
  std::optional<std::size_t> within;  ///< The solid, a container, that trims this block.
  std::string source;
};

enum class Wall { no_slip, free_slip };

struct Solid {
  std::string name;
  Shape shape;
  bool container = false;  ///< Hollow and closed.
  Wall wall = Wall::no_slip;
  std::string source;
};

enum class ProbeType { height, pressure, velocity };

struct Probe {
  std::string name;
  ProbeType type = ProbeType::height;
  Vector at{};
  std::string source;
};

struct OutputSettings {
  double frame_interval = 0;  ///< s. 0 writes no frames.
  double probe_interval = 0;  ///< s
};

struct Scene {
  int dimensions = 3;
  double spacing = 0;          ///< m between particles.
  double particle_volume = 1;  ///< In units of spacing^dimensions.
  double duration = 0;         ///< s
  Vector gravity{0, 0, -9.81};
  SolverSettings solver;
  std::optional<Domain> domain;
  Material material;  ///< The one that the fluid blocks use.
  std::vector<Fluid> fluids;
  std::vector<Solid> solids;
  std::vector<Probe> probes;
  OutputSettings output;
  std::string spacing_source;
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
