# The two libraries that other projects use. They are shared, so that those projects need neither
# the CMake packages of Riada's dependencies nor a CUDA compiler.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Defines riada::NAME, which holds all of the static libraries that follow.
function(riada_add_library name file)
  set(target riada_shared_${name})
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} SHARED ${objects})
  add_library(riada::${name} ALIAS ${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
  # Both hold the index and a CUDA runtime, and each must call its own.
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_compile_options(${target} INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    OUTPUT_NAME ${file}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINKER_LANGUAGE CXX
    INSTALL_RPATH $ORIGIN
    INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} EXPORT riada)
endfunction()

riada_add_library(neighbors riada_neighbors riada_search)

if(RIADA_ENGINE)
  riada_add_library(riada riada riada riada_backends riada_geometry riada_io riada_scene)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(riada_cli PROPERTIES
    INSTALL_RPATH $ORIGIN/${libraries} INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS riada_cli)
  if(TARGET riada_mpi)
    install(TARGETS riada_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
  if(TARGET wgpu)
    install(IMPORTED_RUNTIME_ARTIFACTS wgpu)
  endif()
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/riada)
install(DIRECTORY include/riada TYPE INCLUDE)
install(EXPORT riada NAMESPACE riada:: FILE riada-config.cmake DESTINATION ${package})
write_basic_package_version_file(riada-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/riada-config-version.cmake DESTINATION ${package})
