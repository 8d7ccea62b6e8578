add_library(riada_launch STATIC launch.cpp)
target_link_libraries(riada_launch PUBLIC riada_common ${CMAKE_DL_LIBS})

# A wheel would bundle the library, and a bundled MPI does not fit a cluster's launcher or network.
set(MPI_CXX_SKIP_MPICXX ON)
if(NOT SKBUILD)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
option(RIADA_MPI "Build the module that runs a scene on several ranks" ${MPI_CXX_FOUND})

if(RIADA_MPI)
  find_package(MPI REQUIRED COMPONENTS CXX)
  add_library(riada_mpi MODULE mpi_team.cpp)
  target_link_libraries(riada_mpi PRIVATE riada_common MPI::MPI_CXX ${CMAKE_DL_LIBS})
  set_target_properties(riada_mpi PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(riada_launch riada_mpi)
  message(STATUS "Riada: with MPI")
else()
  message(STATUS "Riada: without MPI")
endif()
