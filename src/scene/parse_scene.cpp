// The keys of a scene, their defaults and the rules between them. docs/scene.md is the reference.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "io/series.hpp"
#include "scene/document.hpp"
#include "scene/limits.hpp"
#include "scene/reading.hpp"
#include "scene/words.hpp"

namespace riada {
namespace {

int read_dimensions(const Entry& entry) {
  if (entry.equals(2)) return 2;
  if (entry && !entry.equals(3)) entry.reject("2 or 3");
  return 3;
}

Vector read_gravity(const Entry& entry, int dimensions) {
  if (entry) return entry.vector(dimensions, limits::gravity);
  Vector gravity{};
  gravity.at(dimensions - 1) = Scene{}.gravity.back();
  return gravity;
}

SolverSettings read_solver(const Entry& entry) {
  const Entry table = entry.with_keys({"method", "support", "time_step", "stiffness", "sound_speed",
                                       "neighbors", "tolerance", "max_iterations"});
  SolverSettings solver{
      .method = table["method"].choice<Method>(method_words),
      .support = table["support"].optional_number(limits::support),
      .time_step = table["time_step"].optional_number(limits::interval),
      .stiffness = table["stiffness"].optional_number(limits::stiffness),
      .sound_speed = table["sound_speed"].optional_number(limits::sound_speed),
      .neighbors = table["neighbors"].choice<IndexKind>(index_words),
      .time_step_source = table["time_step"].source(),
      .tolerance = table["tolerance"].optional_number(limits::tolerance),
      .max_iterations = table["max_iterations"].optional_number(limits::iterations),
  };
  const auto only_for = [&](std::string_view key, Method method, std::string_view otherwise) {
    if (!table[key] || solver.method == method) return;
    table[key].fail_beside(
        table["method"], fmt::format("is for method \"{}\" only; {}",
                                     method_words.at(static_cast<std::size_t>(method)), otherwise));
  };
  const bool solves = solver.method == Method::dfsph;
  only_for("stiffness", Method::classic, solves ? "remove it" : "give sound_speed instead");
  only_for("sound_speed", Method::wcsph, solves ? "remove it" : "give stiffness instead");
  only_for("tolerance", Method::dfsph, "remove it");
  only_for("max_iterations", Method::dfsph, "remove it");
  return solver;
}

std::optional<Domain> read_domain(const Entry& entry, int dimensions) {
  const Entry table = entry.with_keys({"min", "max", "periodic"});
  if (!table) return std::nullopt;
  Domain domain{.box = read_corners(table, dimensions), .source = table.source()};
  if (table["periodic"]) {
    std::ranges::transform(table["periodic"].components(dimensions), domain.periodic.begin(),
                           &Entry::flag);
  }
  return domain;
}

Probe read_probe(const Entry& entry, const Scene& scene) {
  const Entry block = entry.with_keys({"name", "type", "at", "solid"});
  Probe probe{.name = block["name"].name(),
              .type = block["type"].choice<ProbeType>(probe_words),
              .source = block.source()};
  if (probe.name == "time")
    block["name"].reject("another name, since probes.csv has a time column");
  if (!probe.reads_load()) {
    probe.at = block["at"].vector(scene.dimensions, limits::coordinate);
  } else if (block["at"]) {
    block["at"].fail_beside(block["type"],
                            "is not for a force or a torque, which acts on a whole solid; remove "
                            "it, and give the solid a center to take a torque about another point");
  }
  if (probe.reads_load() || block["solid"]) {
    probe.solid = find_solid(block["solid"], scene.solids);
    if (!probe.solid) block["solid"].reject("the name of a [[solid]]");
  }
  return probe;
}

std::vector<Probe> read_probes(const Entry& list, const Scene& scene) {
  std::vector<Probe> probes;
  Names names;  // Of the probes and of their columns in probes.csv.
  for (const Entry& block : list.blocks()) {
    const Probe& probe = probes.emplace_back(read_probe(block, scene));
    names.claim(probe.name, block["name"]);
    for (const std::string& column : columns_of(probe, scene.dimensions)) {
      if (column != probe.name) names.claim(column, block["name"]);
    }
  }
  return probes;
}

OutputSettings read_output(const Entry& entry, const Entry& duration) {
  const Entry table = entry.with_keys({"frame_interval", "probe_interval", "checkpoint_interval"});
  const double seconds = duration.number(limits::duration);
  const auto read_interval = [&](const Entry& key, const Range& range, int most, auto things) {
    const std::optional<double> interval = key.optional_number(range);
    if (interval > 0 && std::round(seconds / *interval) > most) {
      key.fail_beside(duration, fmt::format("gives more than {} {} in {} s; write {} or more", most,
                                            things, seconds, seconds / most));
    }
    return interval;
  };
  return {
      read_interval(table["frame_interval"], limits::interval_or_zero, limits::frames, "frames")
          .value_or(seconds / 100),
      read_interval(table["probe_interval"], limits::interval, limits::probe_rows, "rows")
          .value_or(seconds / 1000),
      read_interval(table["checkpoint_interval"], limits::interval_or_zero, limits::frames,
                    "checkpoints")
          .value_or(0),
  };
}

}  // namespace

void Names::claim(const std::string& name, const Entry& entry) {
  const auto [place, is_new] = owners_.emplace(name, entry);
  if (is_new) return;
  const Entry& owner = place->second;
  entry.fail_beside(
      owner, fmt::format("clashes with {}: both need \"{}\"; rename one", owner.path(), name));
}

std::string Files::find(const Entry& entry) const {
  if (!entry) entry.reject("the name of a file, in quotes");
  std::error_code error;
  const std::filesystem::path path = std::filesystem::absolute(folder / entry.name(), error);
  const std::filesystem::path real =
      std::filesystem::canonical(path.parent_path(), error) / path.filename();
  if (error || !std::filesystem::is_regular_file(real, error)) {
    entry.fail(
        fmt::format("is not a file: there is none at {}; give its path from the scene's folder",
                    path.string()));
  }
  return real.string();
}

Scene read_scene(const toml::table& document, const Files& files) {
  const Entry top = Entry(document).with_keys({"dimensions", "spacing", "particle_volume",
                                               "duration", "gravity", "gravity_variation", "solver",
                                               "domain", "materials", "fluid", "solid", "emitter",
                                               "outlet", "sink", "absorber", "probe", "output"});
  Scene scene;
  const int dimensions = scene.dimensions = read_dimensions(top["dimensions"]);
  scene.spacing = top["spacing"].number(limits::spacing);
  scene.spacing_source = top["spacing"].source();
  scene.particle_volume =
      top["particle_volume"].optional_number(limits::particle_volume).value_or(1);
  scene.duration = top["duration"].number(limits::duration);
  scene.gravity = read_gravity(top["gravity"], dimensions);
  scene.gravity_variation = read_gravity_variation(top["gravity_variation"], dimensions, files);
  scene.solver = read_solver(top["solver"]);
  scene.domain = read_domain(top["domain"], dimensions);
  scene.solids = read_solids(top["solid"], dimensions, files);
  scene.fluids = read_fluids(top["fluid"], scene, files);
  scene.emitters = read_emitters(top["emitter"], dimensions, files);
  scene.outlets = read_outlets(top["outlet"], dimensions);
  scene.sinks = read_zones(top["sink"], dimensions);
  scene.absorbers = read_zones(top["absorber"], dimensions);
  read_materials(top, scene);
  scene.probes = read_probes(top["probe"], scene);
  scene.output = read_output(top["output"], top["duration"]);
  return scene;
}

Scene parse_scene(std::string_view text, const std::string& name,
                  const std::vector<std::string>& settings) {
  return read_scene(read_document(text, name, settings), {});
}

}  // namespace riada
