#include "import/command.hpp"

namespace riada {

void add_import_command(CLI::App& /*app*/) {}

}  // namespace riada
