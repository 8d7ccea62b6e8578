add_library(riada_backends STATIC
  ../program/executor.cpp
  backends.cpp
  cpu/engine_kernels.cpp
  cpu/executor.cpp
  webgpu/traced.cpp)
target_link_libraries(riada_backends PUBLIC riada_neighbors)

if(RIADA_CUDA)
  target_sources(riada_backends PRIVATE cuda/engine_kernels.cu cuda/executor.cu cuda/graph.cu)
endif()
