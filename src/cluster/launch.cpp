#include "cluster/launch.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "riada/error.hpp"

namespace riada {
namespace {

/// The variables are Open MPI's, MPICH's and srun's.
int launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return std::atoi(value);
  }
  return 1;
}

}  // namespace

Team& launched_team() {
  const int ranks = launched_ranks();
  if (ranks <= 1) return Team::alone();

  // The program's run path leads to it. MPI's own plug-ins need its symbols to be global.
  void* const module = dlopen("libriada_mpi.so", RTLD_NOW | RTLD_GLOBAL);
  void* const entry = module != nullptr ? dlsym(module, "riada_mpi_team") : nullptr;
  if (entry == nullptr) {
    throw InputError(
        fmt::format("{} ranks were launched, but this riada cannot load MPI ({}). Build it from "
                    "source where MPI is installed, or add --no-mpi for separate runs.",
                    ranks, dlerror()));
  }
  Team& team = *reinterpret_cast<Team* (*)()>(entry)();
  if (team.ranks() == ranks) return team;
  throw InputError(
      fmt::format("{} ranks were launched, but MPI sees {}. Use the mpirun of the MPI that riada "
                  "was built with, or srun --mpi=pmix, or add --no-mpi for separate runs.",
                  ranks, team.ranks()));
}

}  // namespace riada
