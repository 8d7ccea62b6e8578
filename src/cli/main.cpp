#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <memory>

#include "bench/command.hpp"
#include "cli/lab.hpp"
#include "cli/messages.hpp"
#include "cli/reports.hpp"
#include "cli/run.hpp"
#include "cli/run_options.hpp"
#include "cluster/launch.hpp"
#include "import/command.hpp"
#include "lab/presets.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_input = 2 };

constexpr std::string_view no_mpi = "--no-mpi";

void add_settings_option(CLI::App& command, std::vector<std::string>& settings) {
  command.add_option("--set", settings, "Change a key of the scene, as in solver.method=classic")
      ->allow_extra_args(false)
      ->option_text("KEY=VALUE");
}

struct SceneArguments {
  std::string scene;
  std::vector<std::string> settings;
  RunOptions options;

  void add_to(CLI::App& command, Team& team) {
    options.team = &team;
    command
        .add_option("SCENE", scene,
                    fmt::format("A TOML file, or an example: {}", fmt::join(example_names(), ", ")))
        ->required()
        ->option_text(" ");
    add_settings_option(command, settings);
    add_run_options(command, options);
    command.add_flag(std::string(no_mpi))->description("Run by itself, even under mpirun or srun");
  }

  [[nodiscard]] Scene load() const { return load_scene(scene, settings); }
};

void add_run_command(CLI::App& app, Team& team) {
  struct Arguments : SceneArguments {
    std::string folder;
    bool overwrite = false;
    bool resume = false;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("run", "Simulate a scene into a folder");
  command.add_option("-o,--output", given->folder, "Where frames, probes, summary and preview go")
      ->required()
      ->option_text("DIR");
  CLI::Option* overwrite =
      command.add_flag("--overwrite", given->overwrite, "Replace an earlier run in that folder");
  command.add_flag("--resume", given->resume, "Go on from the checkpoint in that folder")
      ->excludes(overwrite);
  given->add_to(command, team);
  command.footer("Ctrl-C stops at the end of a step and saves the output and a checkpoint.");
  command.callback([given] {
    if (given->folder.empty()) throw InputError("--output is empty. Give it a folder's name.");
    const EarlierRun earlier = given->resume      ? EarlierRun::resume
                               : given->overwrite ? EarlierRun::overwrite
                                                  : EarlierRun::refuse;
    run_scene(given->load(), given->options, OutputFolder(given->folder), earlier);
  });
}

void add_check_command(CLI::App& app, Team& team) {
  const auto given = std::make_shared<SceneArguments>();
  CLI::App& command = *app.add_subcommand(
      "check", "Show a scene's particles, memory and time step, and run nothing");
  given->add_to(command, team);
  command.callback([given] { report_scene(given->load(), given->options); });
}

void add_lab_command(CLI::App& app) {
  const auto given = std::make_shared<LabRequest>();
  CLI::App& command = *app.add_subcommand(
      "lab", "Stir a fluid in the browser, watch a run live, or replay an output folder");
  command
      .add_option("SCENE", given->source, "A TOML file, an example, a preset, or a run's folder")
      ->option_text(" ");
  CLI::Option* port =
      command.add_option("--port", given->port, "On 127.0.0.1. The default, 0, takes a free one")
          ->check(CLI::Range(0, 65535))
          ->option_text("N");
  command.add_flag("--no-open", given->no_open, "Print the address, and open no browser");
  CLI::Option* site =
      command
          .add_option_function<std::string>(
              "--export", [given](const std::string& folder) { given->site_folder = folder; },
              "Write a static site, and serve nothing")
          ->option_text("DIR");
  add_settings_option(command, given->settings);
  add_run_options(command, given->options);
  CLI::Option* backend = command.get_option("--backend");
  backend->description("Simulate here, and show it live. Without it, the browser simulates");
  command.get_option("--threads")->needs(backend);
  site->excludes(port, backend);
  command.footer(fmt::format("Presets: {}", fmt::join(lab::preset_names(), ", ")));
  command.callback([given, backend] {
    given->live = backend->count() > 0;
    run_lab(*given);
  });
}

void add_devices_command(CLI::App& app) {
  app.add_subcommand("devices", "List the back ends that this machine can run")
      ->callback(list_devices);
}

ExitStatus report(ExitStatus status, std::string_view error) {
  say(fmt::format("error: {}", error));
  return status;
}

/// It is known before the parsing, so that a fault in the command is also reported only once.
Team& team_for(const std::vector<std::string_view>& words) {
  const bool shared = words.size() > 1 && (words[1] == "run" || words[1] == "check");
  return shared && std::ranges::count(words, no_mpi) == 0 ? launched_team() : Team::alone();
}

ExitStatus execute(int count, char** arguments, Team& team) {
  CLI::App app("Riada simulates liquids with particles (SPH), on a GPU or a CPU.", "riada");
  app.set_version_flag("--version", "riada " RIADA_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  add_run_command(app, team);
  add_check_command(app, team);
  add_import_command(app);
  add_lab_command(app);
  add_devices_command(app);
  add_bench_command(app);
  app.footer(
      "Try:  riada run dam_break -o out\n"
      "Exit status: 0 done, 1 failed or stopped while running, 2 bad input or usage.");

  try {
    app.parse(count, arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return done;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> commands = app.get_subcommands();
    return report(bad_input,
                  commands.empty()
                      ? fmt::format("\"{}\" is not a command. See `riada --help`.", arguments[1])
                      : fmt::format("{}. See `riada {} --help`.", error.what(),
                                    commands.front()->get_name()));
  }
  if (!app.get_subcommands().empty()) return done;
  say(app.help());
  return bad_input;
}

}  // namespace
}  // namespace riada

int main(int count, char** arguments) {
  using namespace riada;
  Team* team = &Team::alone();
  ExitStatus status = done;
  try {
    team = &team_for({arguments, arguments + count});
    if (!team->leads()) std::cerr.setstate(std::ios::failbit);  // Rank 0 speaks for all.
    status = execute(count, arguments, *team);
    team->meet();
  } catch (const std::exception& error) {
    team->give_up(error);
    const bool is_input = dynamic_cast<const InputError*>(&error) != nullptr;
    status = report(is_input ? bad_input : failed, error.what());
  }
  team->disband(status);
  return status;
}
