#pragma once

#include "cluster/team.hpp"

namespace riada {

/// The team that mpirun or srun started this process in, or else `Team::alone()`. Only the first
/// case loads MPI. Throws InputError if that fails, rather than let several runs share a folder.
Team& launched_team();

}  // namespace riada
