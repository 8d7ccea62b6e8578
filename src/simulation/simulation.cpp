#include "riada/simulation.hpp"

#include <fmt/format.h>

#include "cluster/teamwork.hpp"
#include "riada/error.hpp"
#include "scene/check_scene.hpp"
#include "scene/limits.hpp"
#include "simulation/census.hpp"
#include "simulation/probes.hpp"
#include "simulation/scales.hpp"
#include "simulation/solids.hpp"

namespace riada {
namespace {

Setup check_and_prepare(const Scene& scene, const RunOptions& options) {
  check_scene(scene);
  return prepare(scene, options.backend, team_of(options));
}

}  // namespace

struct Simulation::State {
  State(const Scene& scene, Setup setup, int threads)
      : scene(scene),
        registry(scene, setup),
        probes(scene, setup.survey.radius),
        engine(std::move(setup), threads) {
    place_gauges();
  }

  void place_gauges() {
    engine.executor().write_gauges(probes.gauges(engine.setup().layout, engine.poses()));
  }

  Scene scene;
  Registry registry;
  Probes probes;
  Engine engine;
};

Survey survey(const Scene& scene, const RunOptions& options) {
  return check_and_prepare(scene, options).survey;
}

Simulation::Simulation(const Scene& scene, const RunOptions& options)
    : state_(std::make_unique<State>(scene, check_and_prepare(scene, options), options.threads)) {}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::advance_to(double time, const std::function<bool()>& go_on) {
  state_->engine.advance_to(time, go_on);
}

std::vector<PassTime> Simulation::profile(int steps) { return state_->engine.profile(steps); }

std::future<Frame> Simulation::frame() { return state_->engine.frame(); }

std::vector<double> Simulation::read_probes() {
  Executor& executor = state_->engine.executor();
  if (state_->probes.carried()) state_->place_gauges();
  if (state_->probes.gauged()) executor.run(state_->engine.setup().solver.sample);
  std::vector<float> rows;
  return state_->probes.values(state_->probes.gauged() ? executor.read_gauges() : Particles(),
                               [&](std::size_t solid) {
                                 if (rows.empty()) rows = executor.read_rows();
                                 return mover_in(rows, solid).load;
                               });
}

std::vector<Pose> Simulation::poses() { return state_->engine.poses(); }

void Simulation::steer(const std::string& solid, const Vector& velocity,
                       const Vector& angular_velocity) {
  const Scene& scene = state_->scene;
  const auto found = std::ranges::find(scene.solids, solid, &Solid::name);
  if (solid.empty() || found == scene.solids.end())
    throw InputError(fmt::format("no solid is named \"{}\"; give the name of a [[solid]]", solid));
  const double speed = top_speed(*found, scene.dimensions, velocity, angular_velocity);
  const bool leaves_plane =
      velocity[2] != 0 || angular_velocity[0] != 0 || angular_velocity[1] != 0;
  if (!limits::flow_speed.holds(speed) || (scene.dimensions == 2 && leaves_plane)) {
    throw InputError(fmt::format(
        "\"{}\" cannot move so; keep its speed under {:.0f} m/s, and in 2D keep it in the plane",
        solid, limits::flow_speed.max));
  }

  // The scene did not foresee this speed, so a sound speed that was derived may be too low for it.
  Parameters now = parameters();
  const double wanted = speed / state_->engine.setup().solver.mach;
  if (wanted > 1.5 * now.sound_speed && !scene.solver.sound_speed && !scene.solver.stiffness) {
    now.sound_speed = wanted;
    change(now);
  }
  state_->engine.steer(found - scene.solids.begin(), velocity, angular_velocity);
}

Parameters Simulation::parameters() const {
  const Settings<float>& settings = state_->engine.setup().settings;
  return {
      vector_of(widen(settings.gravity)),
      {settings.rest_density, settings.viscosity, settings.tension, state_->scene.material.name},
      std::sqrt(double{settings.stiffness}),
      settings.time_step};
}

void Simulation::change(const Parameters& parameters) {
  Scene changed{.dimensions = state_->scene.dimensions,
                .spacing = 1,
                .duration = 1,
                .gravity = parameters.gravity,
                .solver = {.sound_speed = parameters.sound_speed},
                .material = parameters.material};
  changed.fluids = {{.shape = Sphere{{}, 1}}};  // The least scene that can have them checked.
  if (parameters.time_step != 0) changed.solver.time_step = parameters.time_step;
  check_scene(changed);

  Engine& engine = state_->engine;
  Settings<float> settings = engine.setup().settings;
  settings.lightness *= narrow(parameters.material.density) / settings.rest_density;
  settings.gravity = narrow(point_of(parameters.gravity));
  settings.rest_density = narrow(parameters.material.density);
  settings.viscosity = narrow(parameters.material.kinematic_viscosity);
  settings.stiffness = narrow(power<2>(parameters.sound_speed));
  settings.time_step = narrow(parameters.time_step);
  if (narrow(parameters.material.surface_tension) != settings.tension)
    throw InputError("the surface tension cannot change during a run; set it in the scene");
  choose_time_step(engine.setup(), settings, "time_step");
  engine.change(settings);
  engine.settle();
}

void Simulation::save(const std::filesystem::path& file) {
  write_checkpoint(file, state_->scene, state_->engine.snapshot(), state_->engine.sharing());
}

void Simulation::restore(const std::filesystem::path& file) {
  state_->engine.restore(read_checkpoint(file, state_->scene, state_->engine.sharing()));
}

Census Simulation::census() { return state_->registry.count(state_->engine); }

Convergence Simulation::convergence() const { return state_->engine.convergence(); }

Teamwork Simulation::teamwork() const { return state_->engine.teamwork(); }

const Survey& Simulation::survey() const { return state_->engine.setup().survey; }
double Simulation::time() const { return state_->engine.time(); }
std::uint64_t Simulation::steps() const { return state_->engine.steps(); }

}  // namespace riada
