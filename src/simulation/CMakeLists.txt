find_package(nlohmann_json REQUIRED)

add_library(riada STATIC
  ../geometry/filling.cpp
  ../geometry/region.cpp
  ../solvers/solver.cpp
  bundle.cpp
  engine.cpp
  indexing.cpp
  probes.cpp
  scales.cpp
  setup.cpp
  simulation.cpp)
target_link_libraries(riada PUBLIC riada_backends riada_scene PRIVATE nlohmann_json::nlohmann_json)
