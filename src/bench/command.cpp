#include "bench/command.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "bench/cases.hpp"
#include "cli/run_options.hpp"
#include "io/whole_file.hpp"
#include "riada/error.hpp"

namespace riada {
namespace {

struct Arguments {
  std::vector<std::string> names;
  std::string json;
  bench::Options options;
};

nlohmann::ordered_json report(const bench::Case& one, const bench::Result& result) {
  nlohmann::ordered_json entry{{"check", result.fault.empty() ? "passed" : result.fault}};
  fmt::print("{}: {}\n", one.name, one.description);
  for (const auto& [name, value] : result.figures) {
    fmt::print("  {:>10.{}g}  {}\n", value, value < 1e4 ? 4 : 10, name);
    entry["figures"][name] = value;
  }
  for (const auto& [name, seconds] : result.passes) {
    fmt::print("  {:>10.3f}  ms in {}\n", 1e3 * seconds, name);
    entry["pass_seconds"][name] = seconds;
  }
  fmt::print("  check: {}\n", entry["check"].get<std::string>());
  std::fflush(stdout);
  return entry;
}

void run_cases(const Arguments& given) {
  const Device device = find_device(given.options.run.backend);
  fmt::print("{}: {}\n", name_of(device.backend), device.description);
  nlohmann::ordered_json results{{"backend", name_of(device.backend)},
                                 {"device", device.description}};
  bool passed = true;
  for (const bench::Case& one : bench::cases()) {
    const bool chosen = given.names.empty()
                            ? one.small || device.backend != Backend::cpu
                            : std::count(given.names.begin(), given.names.end(), one.name) > 0;
    if (!chosen) continue;
    const bench::Result result = one.run(given.options);
    results["cases"][one.name] = report(one, result);
    passed = passed && result.fault.empty();
    if (!given.json.empty()) write_whole(given.json, results.dump(2) + "\n");
  }
  if (!passed) throw RunError("a case failed its check, so its figures do not count");
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto given = std::make_shared<Arguments>();
  CLI::App& command =
      *app.add_subcommand("bench", "Time the benchmark cases, and check their results");
  std::vector<std::string> names;
  std::string list = "Cases (on a CPU, only those with a * run unless named):";
  for (const bench::Case& one : bench::cases()) {
    names.push_back(one.name);
    list += fmt::format("\n  {:<20}{}{}", one.name, one.description, one.small ? " *" : "");
  }
  command.add_option("CASE", given->names, "The cases to run")
      ->check(CLI::IsMember(names))
      ->option_text(" ");
  command
      .add_option("--data", given->options.data,
                  "The folder of heights.csv, marin's measured heights")
      ->check(CLI::ExistingDirectory)
      ->option_text("DIR");
  command.add_option("--json", given->json, "Also write the results to a file")
      ->option_text("FILE");
  command.add_option("--set", given->options.settings, "Change a key of each case's scene")
      ->allow_extra_args(false)
      ->option_text("KEY=VALUE");
  add_run_options(command, given->options.run);
  command.footer(list);
  command.callback([given] { run_cases(*given); });
}

}  // namespace riada
