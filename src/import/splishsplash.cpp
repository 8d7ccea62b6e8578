// The scene as a whole: what is refused, the configuration, and what is left over.

#include "import/splishsplash.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/input_file.hpp"
#include "scene/limits.hpp"

namespace riada::importing {
namespace {

constexpr double default_duration = 5;
constexpr std::size_t most_listed = 20;

/// Keys for the viewer and the exporters, and those that tune what a substitution replaces.
constexpr std::string_view harmless_keys =
    "comment tag pause numberOfStepsPerRenderUpdate renderWalls cameraPosition cameraLookat color "
    "colorField colorMapType renderMinValue renderMaxValue visible visMesh isWall "
    "particleAttributes enablePartioExport enableVTKExport enableRigidBodyExport "
    "enableRigidBodyVTKExport enableRigidBodyOBJExport enableRigidBodyPLYExport enableStateExport "
    "stateExportFPS enableAsyncExport enableObjectSplitting "
    "enableZSort stepsPerZSort kernel gradKernel cflFactor cflMinTimeStepSize "
    "minIterations maxIterationsV maxErrorV enableDivergenceSolver "
    "viscoMaxIter viscoMaxError viscoMaxIterOmega viscoMaxErrorOmega "
    "surfaceTensionMaxIter surfaceTensionMaxError maxEmitterParticles "
    "boundingBoxMin boundingBoxMax "
    "id mapFile mapResolution samplingMode resolutionSDF particleFile "
    "Simulation friction restitution collisionObjectType collisionObjectScale invertSDF testMesh";

/// Names everything at once that would change the physics beyond recognition.
void refuse_the_unmatched(const Node& top) {
  std::vector<std::string> found;
  const auto add = [&](std::string_view what, const Node& place) {
    found.push_back(fmt::format("{} ({})", what, place.path()));
  };
  if (const Node script = top["Configuration"]["scriptFile"]; !script.text().empty())
    add("a Python script", script);
  for (const auto& [name, material] : used_materials(top)) {
    if (material["elasticityMethod"].number(0) != 0)
      add("an elastic solid", material["elasticityMethod"]);
  }
  for (const std::string& key : top.keys()) {
    const char* what = key == "AnimationFields"                        ? "animation fields"
                       : key.ends_with("Joints")                       ? "joints"
                       : key.ends_with("Springs")                      ? "springs"
                       : key == "TriangleModels" || key == "TetModels" ? "cloth or soft bodies"
                                                                       : nullptr;
    if (what != nullptr && !top[key].items().empty()) add(what, top[key]);
  }
  if (found.empty()) return;
  top.fail(fmt::format("has {}, for which Riada has nothing; remove that to import the rest",
                       fmt::join(found, " and ")));
}

Setting read_setting(const Node& configuration) {
  const double first_step = configuration["timeStepSize"].number(0.001, 1e-15);
  const double longest_step = configuration["cflMaxTimeStepSize"].number(0.005, 1e-15);
  return {.dimensions = configuration["sim2D"].flag() ? 2 : 3,
          .spacing = 2 * configuration["particleRadius"].number(0.025, 1e-7, 1e3),
          .step = configuration["cflMethod"].choice(1, 3) == 0 ? first_step : longest_step,
          .two_sided_walls = configuration["boundaryHandlingMethod"].number(2) == 0};
}

double duration_of(const Node& configuration, Draft& draft) {
  const double stop = configuration["stopAt"].number(0);
  const double pause = configuration["pauseAt"].number(0);
  if (stop > 0) return stop;
  const double duration = pause > 0 ? pause : default_duration;
  draft.note(fmt::format("The scene has no end (stopAt), so it lasts {:g} s.", duration));
  return duration;
}

void import_solver(const Node& configuration, Draft& draft) {
  static const std::array<std::string, 7> methods{
      "WCSPH", "PCISPH", "PBF", "IISPH", "DFSPH", "Projective Fluids", "ICSPH"};
  const std::string& method = methods[configuration["simulationMethod"].choice(4, methods.size())];
  const bool soft = method == "WCSPH" || method == "Projective Fluids" || method == "ICSPH";
  draft.open("[solver]", "Configuration");
  draft.put("method", string_text("dfsph"));
  if (method != "DFSPH") {
    draft.note(fmt::format("{} becomes dfsph{}.", method,
                           soft ? ", so the fluid is incompressible whatever its stiffness" : ""));
  }
  draft.note("The kernel, the time step and the treatment of walls are Riada's own.");
  if (soft) return;

  const auto carry = [&](const char* theirs, const char* ours, double unit, const Range& range) {
    const Node given = parameter(configuration, method, theirs);
    if (!given) return;
    const double wanted = unit * given.number(0, 0);
    const double taken = std::clamp(wanted, range.min, range.max);
    draft.put(ours, taken);
    if (taken != wanted)
      draft.note(
          fmt::format("{} is out of Riada's range, so {} is {:g}.", given.path(), ours, taken));
  };
  carry("maxError", "tolerance", 0.01, limits::tolerance);
  carry("maxIterations", "max_iterations", 1, limits::iterations);
}

void import_configuration(const Node& configuration, const Setting& setting, Draft& draft) {
  if (setting.dimensions == 2) {
    draft.put("dimensions", 2);
  } else {
    draft.note("z is up, so what was at (x, y, z) is at (x, -z, y).");
  }
  draft.put("spacing", setting.spacing);
  draft.put("particle_volume", particle_volume);
  draft.put("duration", duration_of(configuration, draft));
  draft.put("gravity", setting.text(configuration["gravitation"].vector({{0, -9.81, 0}})));
  import_solver(configuration, draft);
  draft.open("[output]", "Configuration");
  draft.put("frame_interval", 1 / configuration["dataExportFPS"].number(25, 1e-3));
}

bool is_harmless(std::string_view key) {
  for (std::string_view words = harmless_keys; !words.empty();) {
    if (take_word(words) == key) return true;
  }
  return key.starts_with("surfTZR");
}

void note_unread_keys(const Node& top, Draft& draft) {
  std::vector<std::string> unread = top.unread(is_harmless);
  if (const std::size_t count = unread.size(); count > most_listed) {
    unread.resize(most_listed);
    unread.push_back(fmt::format("and {} more", count - most_listed));
  }
  if (!unread.empty()) draft.note(fmt::format("Not used: {}.", fmt::join(unread, ", ")));
}

}  // namespace

Draft import_splishsplash(const std::filesystem::path& file) {
  const Node top = Node::read(file);
  refuse_the_unmatched(top);
  const Setting setting = read_setting(top["Configuration"]);
  Draft draft(file);
  import_configuration(top["Configuration"], setting, draft);
  const Wetting wetting = import_materials(top, setting, draft);
  std::vector<Point> wet_points = import_fluids(top, setting, draft);
  std::ranges::copy(import_emitters(top, setting, draft), std::back_inserter(wet_points));
  if (wet_points.empty()) {
    top.fail(
        "has no fluid; give it FluidBlocks that are 5 particleRadius or more each way, "
        "FluidModels or Emitters");
  }
  import_solids(top, setting, wetting, wet_points, draft);
  note_unread_keys(top, draft);
  for (const std::filesystem::path& input : top.files_found()) draft.add_input(input);
  draft.check();
  return draft;
}

}  // namespace riada::importing
