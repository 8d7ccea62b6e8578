#include "lab/live_run.hpp"

#include "lab/about.hpp"

namespace riada::lab {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double picture_seconds = 1.0 / 60;
constexpr double most_steps = 1000;  // In one picture.

}  // namespace

LiveRun::LiveRun(std::string title, Scene scene, const RunOptions& options)
    : title_(std::move(title)), options_(options) {
  restart(std::move(scene));
  first_settings_ = engine_->setup().settings;
}

void LiveRun::restart(Scene scene) {
  engine_ = std::make_shared<Engine>(prepare(scene, options_.backend), options_.threads);
  scene_ = std::move(scene);
  failure_.reset();
  tempo_ = {};
}

std::optional<LiveRun::Clock::time_point> LiveRun::due() const {
  return !watched_ || paused_ || failure_ ? std::nullopt : std::optional(due_);
}

void LiveRun::advance() {
  const double pace = std::max(tempo_.time_step, tempo_.step_seconds);
  take_steps(pace > 0 ? static_cast<int>(std::clamp(picture_seconds / pace, 1.0, most_steps)) : 1);
}

void LiveRun::take_steps(int steps, Executor::Times* times) try {
  const Clock::time_point start = Clock::now();
  const double time_before = engine_->time();
  engine_->take_steps(steps, times);
  const double simulated = engine_->time() - time_before;
  tempo_.steps = engine_->steps();
  tempo_.unconverged_solves = engine_->convergence().unconverged_solves;
  tempo_.time_step = simulated / steps;
  if (times == nullptr) tempo_.step_seconds = Seconds(Clock::now() - start).count() / steps;
  // It makes up for a short delay, such as the copy of a frame, but not for a pause.
  const auto ticks = [](double s) { return duration_cast<Clock::duration>(Seconds(s)); };
  due_ = std::max(due_, start - ticks(picture_seconds)) + ticks(simulated);
} catch (const std::exception& error) {
  failure_ = error.what();
}

void LiveRun::control(std::string_view request) {
  Control control = parse_control(request, engine_->setup().settings, first_settings_);
  if (control.reset || control.support || control.index) {
    Scene scene = scene_;
    if (control.support) scene.solver.support = control.support;
    if (control.index) scene.solver.neighbors = *control.index;
    restart(std::move(scene));
    control.settings.radius = engine_->setup().settings.radius;
  }
  engine_->change(control.settings);
  if (control.pointer) engine_->point(*control.pointer);
  watched_ = true;
  paused_ = control.paused.value_or(paused_);
  if (control.step && !failure_) take_steps(1);
}

std::future<std::string> LiveRun::packet(std::size_t most) {
  watched_ = true;
  return std::async(std::launch::deferred,
                    [engine = engine_, copy = engine_->frame(), most,
                     origin = engine_->setup().layout.space.origin, tempo = tempo_]() mutable {
                      return frame_packet(copy.get(), origin, most, tempo);
                    });
}

std::string LiveRun::describe() const {
  Json description = about(title_, scene_, engine_->setup());
  description["present_settings"] = description["settings"];
  description["settings"] = settings_json(first_settings_);
  description["paused"] = paused_;
  description["backend"] = name_of(engine_->setup().survey.device.backend);
  return json_text(description);
}

std::string LiveRun::status() {
  if (due()) {
    passes_.clear();
    take_steps(1, &passes_);
  }
  Json passes = Json::array();
  for (const auto& [name, seconds] : passes_)
    passes.push_back({{"name", name}, {"seconds", seconds}});
  return json_text({{"error", failure_ ? Json(*failure_) : Json()}, {"passes", passes}});
}

}  // namespace riada::lab
