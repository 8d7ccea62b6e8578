#pragma once

#include <CLI/CLI.hpp>

namespace riada {

void add_import_command(CLI::App& app);

}  // namespace riada
