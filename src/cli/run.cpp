#include "cli/run.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "cli/recorder.hpp"
#include "cli/schedule.hpp"
#include "cli/signals.hpp"
#include "io/scene_file.hpp"
#include "io/summary.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// Goes from stop to stop, until the end or a signal.
Status play(Simulation& simulation, const Scene& scene, Recorder& recorder) {
  Schedule schedule(scene);
  Progress progress(scene.duration);
  const auto go_on = [&] {
    progress.show(simulation.time());
    return !interrupted && !recorder.stale();
  };

  while (const std::optional<Stop> stop = schedule.next()) {
    while (simulation.time() < stop->time) {
      if (interrupted) {
        recorder.record(schedule.full_stop(simulation.time()));
        return Status::interrupted;
      }
      if (recorder.stale()) recorder.refresh();
      simulation.advance_to(stop->time, go_on);
    }
    recorder.record(*stop);
    progress.show(stop->time);
  }
  return Status::completed;
}

/// A failure goes into the summary and does not keep later actions from saving what they can.
void attempt(Summary& summary, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    if (summary.status != Status::failed) summary.error = error.what();
    summary.status = Status::failed;
  }
}

void announce(const Survey& survey) {
  for (const std::string& warning : survey.warnings) warn(warning);
  say(fmt::format("{} particles on {}: {}", count_text(survey.fluid_particles),
                  name_of(survey.device.backend), survey.device.description));
}

void conclude(const Summary& summary, const OutputFolder& folder) {
  const Census census = summary.census.value_or(Census{});
  if (census.particles_lost > 0) {
    warn(fmt::format("{} particles passed a wall.", count_text(census.particles_lost)));
  }
  if (census.particles_outside > 0) {
    warn(fmt::format("{} particles ended outside the domain. They were still simulated.",
                     count_text(census.particles_outside)));
  }
  if (summary.status == Status::failed) throw RunError(summary.error);
  if (summary.status == Status::interrupted) {
    throw RunError(fmt::format("interrupted at t = {:g} s. The output up to then is in {}",
                               summary.simulated_seconds, folder.root().string()));
  }
  say(fmt::format("Simulated {:g} s in {} steps and {}. The output is in {}",
                  summary.simulated_seconds, count_text(summary.steps),
                  duration_text(summary.wall_seconds), folder.root().string()));
}

}  // namespace

void run_scene(const Scene& scene, const RunOptions& options, const OutputFolder& folder,
               bool overwrite) {
  const Stopwatch watch;
  if (!overwrite && folder.holds_run()) {
    throw InputError(
        fmt::format("{} holds an earlier run. Add --overwrite to replace it, or choose another "
                    "folder.",
                    folder.root().string()));
  }
  Simulation simulation(scene, options);
  catch_signals();
  folder.prepare(scene.output.frame_interval > 0);
  announce(simulation.survey());

  Recorder recorder(simulation, scene, folder);
  Summary summary;
  attempt(summary, [&] {
    write_scene(folder.scene(), scene);
    summary.status = play(simulation, scene, recorder);
    summary.census = simulation.census();
  });
  while (recorder.writing()) attempt(summary, [&] { recorder.collect(); });
  attempt(summary, [&] { recorder.refresh(); });
  attempt(summary, [&] { recorder.draw_preview(); });

  summary.survey = simulation.survey();
  summary.steps = simulation.steps();
  summary.frames = recorder.frames();
  summary.simulated_seconds = simulation.time();
  summary.wall_seconds = watch.seconds();
  attempt(summary, [&] { write_summary(folder.summary(), summary); });
  conclude(summary, folder);
}

}  // namespace riada
