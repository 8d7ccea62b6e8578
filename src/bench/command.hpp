#pragma once

#include <CLI/CLI.hpp>

namespace riada {

void add_bench_command(CLI::App& app);

}  // namespace riada
