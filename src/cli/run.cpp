#include "cli/run.hpp"

#include <fmt/format.h>

#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "cli/recorder.hpp"
#include "cli/schedule.hpp"
#include "cli/signals.hpp"
#include "io/input_file.hpp"
#include "io/scene_file.hpp"
#include "io/summary.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

/// Whether there is a checkpoint to go on from. A run of this very scene that was killed before its
/// first one starts again.
bool can_resume(const Scene& scene, const OutputFolder& folder) {
  namespace fs = std::filesystem;
  const bool holds_run = folder.holds_run();
  if (fs::exists(folder.checkpoint())) return true;
  const bool killed = holds_run && !fs::exists(folder.summary());
  if (killed &&
      (!fs::exists(folder.scene()) || read_input(folder.scene(), SIZE_MAX) == scene_text(scene))) {
    return false;
  }
  throw InputError(fmt::format(
      "{} holds no checkpoint. Check the folder's name, or start the run {}.",
      folder.root().string(), holds_run ? "again with --overwrite" : "without --resume"));
}

void restore(Simulation& simulation, const Scene& scene, const OutputFolder& folder) {
  simulation.restore(folder.checkpoint());
  if (simulation.time() <= scene.duration) return;
  throw InputError(
      fmt::format("{} is at t = {:g} s, beyond the duration of {:g} s. Set a longer duration.",
                  folder.checkpoint().string(), simulation.time(), scene.duration));
}

/// Goes from stop to stop, until the end or a signal.
Status play(Simulation& simulation, const Scene& scene, Recorder& recorder) {
  Schedule schedule(scene);
  Progress progress(simulation.time(), scene.duration);
  CheckpointTimer timer(scene.output.checkpoint_interval, simulation.time());
  const auto go_on = [&] {
    progress.show(simulation.time());
    return !interrupted && !recorder.stale() && !timer.due(simulation.time());
  };

  recorder.record(schedule.skip_to(simulation.time()));
  while (const std::optional<Stop> stop = schedule.next()) {
    while (simulation.time() < stop->time) {
      if (interrupted) {
        recorder.save_checkpoint();
        recorder.record(schedule.full_stop(simulation.time()));
        return Status::interrupted;
      }
      if (timer.due(simulation.time())) {
        recorder.save_checkpoint();
        timer = {scene.output.checkpoint_interval, simulation.time()};
      }
      if (recorder.stale()) recorder.refresh();
      simulation.advance_to(stop->time, go_on);
    }
    recorder.record(*stop);
    progress.show(stop->time);
  }
  recorder.save_checkpoint();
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
    throw RunError(
        fmt::format("interrupted at t = {:g} s. The output up to then is in {}, and --resume goes "
                    "on from there.",
                    summary.simulated_seconds, folder.root().string()));
  }
  if (census.particles_emitted + census.particles_removed > 0) {
    say(fmt::format("{} particles were emitted and {} removed, which leaves {}.",
                    count_text(census.particles_emitted), count_text(census.particles_removed),
                    count_text(census.fluid_particles)));
  }
  say(fmt::format("Simulated {:g} s in {} steps and {}. The output is in {}",
                  summary.simulated_seconds, count_text(summary.steps),
                  duration_text(summary.wall_seconds), folder.root().string()));
}

}  // namespace

void run_scene(const Scene& scene, const RunOptions& options, const OutputFolder& folder,
               EarlierRun earlier) {
  const Stopwatch watch;
  if (earlier == EarlierRun::refuse && folder.holds_run()) {
    throw InputError(
        fmt::format("{} holds an earlier run. Add --resume to go on with it, or --overwrite to "
                    "replace it, or choose another folder.",
                    folder.root().string()));
  }
  const bool resumes = earlier == EarlierRun::resume && can_resume(scene, folder);
  Simulation simulation(scene, options);
  const std::shared_ptr<void> claim = folder.claim();
  if (resumes) restore(simulation, scene, folder);
  History history = resumes ? read_history(folder, scene, simulation.time()) : History(scene);

  catch_signals();
  for (const auto& table : history.outgrown) keep_aside(table, simulation.time());
  resumes ? folder.clear_from(history.next_frame) : folder.clear();
  announce(simulation.survey());
  if (earlier == EarlierRun::resume) say(fmt::format("Resuming at t = {:g} s", simulation.time()));

  Recorder recorder(simulation, scene, folder, std::move(history));
  Summary summary;
  if (earlier == EarlierRun::resume) summary.resumed_at = simulation.time();
  attempt(summary, [&] {
    write_whole(folder.scene(), scene_text(scene));
    recorder.write_fixed_solids();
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
