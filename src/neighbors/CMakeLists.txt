find_package(hwy CONFIG REQUIRED)
find_package(TBB REQUIRED)

# The index, which the engine and the search share.
add_library(riada_neighbors STATIC cpu_index.cpp plan.cpp)
target_link_libraries(riada_neighbors PUBLIC riada_common hwy::hwy TBB::tbb)
# Each instruction set costs build time, and vectors of unknown size cannot be members of a struct.
target_compile_definitions(riada_neighbors PUBLIC
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR))"
  RIADA_WITH_CUDA=$<BOOL:${RIADA_CUDA}>)
target_compile_options(riada_neighbors PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast -fno-math-errno>
  $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr --use_fast_math>)

add_library(riada_search STATIC charting.cpp cpu_lists.cpp cpu_machine.cpp cpu_sort.cpp neighbors.cpp)
target_link_libraries(riada_search PUBLIC riada_neighbors)

if(RIADA_CUDA)
  target_sources(riada_neighbors PRIVATE cuda_index.cu)
  target_sources(riada_search PRIVATE cuda_machine.cu)
endif()
