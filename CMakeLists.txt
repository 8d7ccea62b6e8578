cmake_minimum_required(VERSION 3.25)
project(riada VERSION 0.1.0 LANGUAGES CXX)

find_package(CUDAToolkit 12.4 QUIET)
option(RIADA_CUDA "Build the CUDA back end" ${CUDAToolkit_FOUND})
option(RIADA_ENGINE "Build the simulation and the program, and not only riada::neighbors" ON)
include(CMakeDependentOption)
cmake_dependent_option(RIADA_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL} RIADA_ENGINE OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # The same objects go into programs and shared libraries.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(RIADA_CUDA)
  find_package(CUDAToolkit 12.4 REQUIRED)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --list-gpus OUTPUT_VARIABLE gpus ERROR_QUIET)
    set(architectures 90)
    if(gpus MATCHES "GPU 0")
      set(architectures native)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to compile for")
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # The program must start where CUDA is not installed.
  enable_language(CUDA)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows this from 3.25.2 on.
  set(CMAKE_CUDA_EXTENSIONS OFF)
  message(STATUS "Riada: CPU and CUDA ${CUDAToolkit_VERSION} (${CMAKE_CUDA_ARCHITECTURES})")
elseif(CUDAToolkit_FOUND)
  message(STATUS "Riada: CPU only, because RIADA_CUDA is off")
else()
  message(STATUS "Riada: CPU only, because no nvcc 12.4 or later was found")
endif()

# Or a header of the system could be paired with a library of the conda environment.
list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})

find_package(fmt REQUIRED)

# What every target of the project shares: its include paths and warnings.
add_library(riada_common INTERFACE)
target_include_directories(riada_common INTERFACE include src)
target_compile_options(riada_common INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition>)
target_compile_options(riada_common INTERFACE $<$<CONFIG:>:-O3>) # Without a build type.
target_link_libraries(riada_common INTERFACE fmt::fmt)

if(RIADA_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

add_subdirectory(src/neighbors)
if(RIADA_ENGINE)
  include(cmake/wgpu.cmake)
  foreach(folder cluster geometry io scene backends simulation bench import lab cli)
    add_subdirectory(src/${folder})
  endforeach()
endif()
if(SKBUILD)
  add_subdirectory(python)
else()
  include(cmake/libraries.cmake)
endif()
if(RIADA_TESTS)
  # The tests' own code takes longer to optimise than to run.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)
  foreach(folder geometry scene io engine)
    add_subdirectory(tests/${folder})
  endforeach()
endif()
