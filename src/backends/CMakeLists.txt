add_library(riada_backends STATIC
  ../program/executor.cpp
  backends.cpp
  cluster/courier.cpp
  cluster/executor.cpp
  cluster/shard.cpp
  cluster/territory.cpp
  cpu/engine_kernels.cpp
  cpu/executor.cpp
  webgpu/engine_tracers.cpp
  webgpu/pass_kernel.cpp
  webgpu/plan.cpp
  webgpu/traced.cpp)
target_link_libraries(riada_backends PUBLIC riada_neighbors)
target_compile_definitions(riada_backends PUBLIC RIADA_WITH_WEBGPU=$<TARGET_EXISTS:wgpu>)
# Under the sanitizers, the passes inlined whole take many minutes to compile.
set_source_files_properties(cpu/engine_kernels.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Debug>:-fno-inline>)
# Tracing runs once, and takes minutes to optimise.
set_source_files_properties(webgpu/engine_tracers.cpp PROPERTIES COMPILE_OPTIONS -O0)

riada_embed_texts(${CMAKE_CURRENT_BINARY_DIR}/wgsl.inc ${CMAKE_CURRENT_SOURCE_DIR}/webgpu/wgsl/*.wgsl)
target_include_directories(riada_backends PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(RIADA_CUDA)
  target_sources(riada_backends PRIVATE cuda/device.cu cuda/engine_kernels.cu cuda/executor.cu cuda/graph.cu)
endif()

if(TARGET wgpu)
  target_sources(riada_backends PRIVATE webgpu/executor.cpp webgpu/gpu.cpp)
  target_link_libraries(riada_backends PRIVATE wgpu)
endif()
