find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE core.cpp search.cpp simulation.cpp)
target_link_libraries(_core PRIVATE riada riada_search $<$<BOOL:${RIADA_CUDA}>:CUDA::cudart_static>)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

set_target_properties(_core riada_cli PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core riada_cli DESTINATION riada)
if(TARGET wgpu)
  install(IMPORTED_RUNTIME_ARTIFACTS wgpu DESTINATION riada)
endif()
