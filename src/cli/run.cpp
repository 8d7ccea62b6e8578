#include "cli/run.hpp"

#include <fmt/format.h>

#include <array>

#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "cli/recorder.hpp"
#include "cli/resolved_scene.hpp"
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
  if (killed && (!fs::exists(folder.scene()) ||
                 read_input(folder.scene(), SIZE_MAX) == ResolvedScene(scene, folder).text)) {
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

/// Warns of the first pressure solve that fails after this point.
class ConvergenceWatch {
 public:
  explicit ConvergenceWatch(const Simulation& simulation)
      : simulation_(simulation), earlier_(simulation.convergence().unconverged_solves) {}

  void look(const Progress& progress) {
    if (warned_ || simulation_.convergence().unconverged_solves == earlier_) return;
    warned_ = true;
    progress.erase();
    warn(fmt::format(
        "by t = {:g} s a pressure solve did not converge. Raise solver.max_iterations or "
        "solver.tolerance, and look for fluid that solids squeeze.",
        simulation_.time()));
  }

 private:
  const Simulation& simulation_;
  std::uint64_t earlier_;
  bool warned_ = false;
};

/// Goes from stop to stop, until the end or a signal. What one rank's clock or signal asks, all do.
void play(Simulation& simulation, const Scene& scene, Team& team, Recorder& recorder,
          Summary& summary) {
  Schedule schedule(scene);
  Progress progress(simulation.time(), scene.duration);
  ConvergenceWatch convergence(simulation);
  CheckpointTimer timer(scene.output.checkpoint_interval, simulation.time());
  const auto go_on = [&] {
    convergence.look(progress);
    progress.show(simulation.time());
    return !interrupted && !recorder.stale() && !timer.due(simulation.time());
  };

  recorder.record(schedule.skip_to(simulation.time()));
  while (const std::optional<Stop> stop = schedule.next()) {
    while (simulation.time() < stop->time) {
      std::array<std::uint64_t, 3> wishes{interrupted, timer.due(simulation.time()),
                                          recorder.stale()};
      team.add(wishes);
      const auto [to_stop, to_save, to_refresh] = wishes;
      if (to_stop > 0) {
        recorder.save_checkpoint();
        recorder.record(schedule.full_stop(simulation.time()));
        summary.status = Status::interrupted;
        return;
      }
      if (to_save > 0) {
        recorder.save_checkpoint();
        timer = {scene.output.checkpoint_interval, simulation.time()};
      } else if (to_refresh > 0) {
        recorder.refresh();
      }
      const Stopwatch watch;
      simulation.advance_to(stop->time, go_on);
      summary.stepping_seconds += watch.seconds();
      convergence.look(progress);
    }
    recorder.record(*stop);
    progress.show(stop->time);
  }
  recorder.save_checkpoint();
}

/// A failure goes into the summary and does not keep later actions from saving what they can. All
/// ranks meet a divergence together. After any other failure, rank 0 is on its own.
void attempt(Summary& summary, Team& team, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    if (summary.status != Status::failed) summary.error = error.what();
    summary.status = Status::failed;
    if (dynamic_cast<const Divergence*>(&error) == nullptr) team.give_up(error);
  }
}

void announce(const Survey& survey, const Team& team) {
  for (const std::string& warning : survey.warnings) warn(warning);
  say(fmt::format("{} particles on {}{}: {}", count_text(survey.fluid_particles),
                  team.several() ? fmt::format("{} ranks of ", team.ranks()) : "",
                  name_of(survey.device.backend), survey.device.description));
}

/// A launcher may start tasks that were meant as separate runs.
void require_one_command(const Scene& scene, const OutputFolder& folder, EarlierRun earlier,
                         Team& team) {
  if (!team.several()) return;
  const std::string command =
      fmt::format("{} {} {}", scene_text(scene), folder.root().string(), static_cast<int>(earlier));
  const std::vector<std::size_t> hashes = team.join(std::vector{std::hash<std::string>()(command)});
  if (std::ranges::count(hashes, hashes.front()) == team.ranks()) return;
  throw InputError(
      "the ranks were given different scenes or folders. Give them the same, or add --no-mpi for "
      "separate runs.");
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
  Team& team = team_of(options);
  require_one_command(scene, folder, earlier, team);
  if (team.leads() && earlier == EarlierRun::refuse && folder.holds_run()) {
    throw InputError(
        fmt::format("{} holds an earlier run. Add --resume to go on with it, or --overwrite to "
                    "replace it, or choose another folder.",
                    folder.root().string()));
  }
  const bool resumes =
      team.any(team.leads() && earlier == EarlierRun::resume && can_resume(scene, folder));
  Simulation simulation(scene, options);
  const std::shared_ptr<void> claim = team.leads() ? folder.claim() : nullptr;
  if (resumes) restore(simulation, scene, folder);
  History history = resumes ? read_history(folder, scene, simulation.time(), team) : History(scene);

  catch_signals();
  team.meet();
  if (team.leads()) {
    for (const auto& table : history.outgrown) keep_aside(table, simulation.time());
    resumes ? folder.clear_from(history.next_frame) : folder.clear();
  }
  team.meet();
  announce(simulation.survey(), team);
  if (const auto haste = Schedule(scene).haste(simulation.survey().time_step)) say(*haste);
  if (earlier == EarlierRun::resume) say(fmt::format("Resuming at t = {:g} s", simulation.time()));

  Recorder recorder(simulation, scene, folder, team, std::move(history));
  Summary summary;
  if (earlier == EarlierRun::resume) summary.resumed_at = simulation.time();
  attempt(summary, team, [&] {
    recorder.write_scenery();
    play(simulation, scene, team, recorder, summary);
    summary.census = simulation.census();
  });
  while (recorder.writing()) attempt(summary, team, [&] { recorder.collect(); });
  attempt(summary, team, [&] { recorder.refresh(); });
  if (team.several()) attempt(summary, team, [&] { summary.teamwork = simulation.teamwork(); });
  if (!team.leads()) return;
  attempt(summary, team, [&] { recorder.draw_preview(); });

  summary.survey = simulation.survey();
  summary.steps = simulation.steps();
  summary.frames = recorder.frames();
  summary.simulated_seconds = simulation.time();
  summary.wall_seconds = watch.seconds();
  for (std::size_t k = 0; scene.material_count() > 1 && k < scene.material_count(); ++k)
    summary.materials.push_back(scene.material_at(k).name);
  if (scene.solver.method == Method::dfsph) summary.convergence = simulation.convergence();
  attempt(summary, team, [&] { write_summary(folder.summary(), summary); });
  conclude(summary, folder);
}

}  // namespace riada
