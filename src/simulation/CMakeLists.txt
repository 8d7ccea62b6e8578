add_library(riada STATIC
  ../geometry/filling.cpp
  ../geometry/region.cpp
  ../solvers/solver.cpp
  engine.cpp
  probes.cpp
  scales.cpp
  setup.cpp
  simulation.cpp)
target_link_libraries(riada PUBLIC riada_backends riada_scene)
