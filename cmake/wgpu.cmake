# Defines the target `wgpu` if wgpu-native is there: in the conda environment, in the folder where
# scripts/install-packages puts it, or wherever CMake looks.
option(RIADA_WEBGPU "Build the WebGPU back end, if wgpu-native is found" ON)

if(NOT RIADA_WEBGPU)
  message(STATUS "Riada: no WebGPU back end, because RIADA_WEBGPU is off")
  return()
endif()

set(prefix ${PROJECT_SOURCE_DIR}/build/wgpu-native)
find_library(WGPU_LIBRARY wgpu_native HINTS ${prefix} PATH_SUFFIXES lib)
find_path(WGPU_INCLUDE_DIR wgpu.h HINTS ${prefix} PATH_SUFFIXES include include/webgpu)
if(NOT WGPU_LIBRARY OR NOT WGPU_INCLUDE_DIR)
  message(STATUS "Riada: no WebGPU back end, because wgpu-native was not found")
  return()
endif()

# Copies, so that the C++ runtime and the headers that lie beside them cannot shadow the system's.
set(copies ${PROJECT_BINARY_DIR}/wgpu)
file(COPY ${WGPU_LIBRARY} ${WGPU_INCLUDE_DIR}/wgpu.h ${WGPU_INCLUDE_DIR}/webgpu.h
  DESTINATION ${copies} FOLLOW_SYMLINK_CHAIN)
cmake_path(GET WGPU_LIBRARY FILENAME library)

add_library(wgpu SHARED IMPORTED)
set_target_properties(wgpu PROPERTIES
  IMPORTED_LOCATION ${copies}/${library}
  IMPORTED_NO_SONAME ON
  INTERFACE_INCLUDE_DIRECTORIES $<$<COMPILE_LANGUAGE:CXX>:${copies}>) # Or nvcc would miss in ccache.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
message(STATUS "Riada: WebGPU through ${WGPU_LIBRARY}")
