#pragma once

#include <CLI/CLI.hpp>
#include <map>
#include <string>

#include "riada/simulation.hpp"

namespace riada {

/// Gives a command --backend and --threads. `options` must outlive the parsing.
inline void add_run_options(CLI::App& command, RunOptions& options) {
  std::map<std::string, Backend> backends;
  for (const Backend backend : {Backend::automatic, Backend::cuda, Backend::webgpu, Backend::cpu}) {
    backends.emplace(name_of(backend), backend);
  }
  command
      .add_option_function<std::string>(
          "--backend",
          [&options, backends](const std::string& name) { options.backend = backends.at(name); },
          "Where to simulate. auto, the default, takes a GPU if there is one")
      ->check(CLI::IsMember(backends))
      ->option_text("auto|cuda|webgpu|cpu");
  command.add_option("--threads", options.threads, "CPU threads. The default, 0, takes every core")
      ->check(CLI::Range(0, 4096))
      ->option_text("N");
}

}  // namespace riada
