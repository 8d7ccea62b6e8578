add_executable(engine_tests
  flow_test.cpp
  fountain_cpu.cpp
  neighbors_test.cpp
  physics_test.cpp
  program_test.cpp
  reference_test.cpp
  simulation_test.cpp
  trace_test.cpp)
target_include_directories(engine_tests PRIVATE .)
target_link_libraries(engine_tests PRIVATE riada GTest::gmock_main)
if(RIADA_CUDA)
  target_sources(engine_tests PRIVATE fountain_cuda.cu)
endif()

gtest_discover_tests(engine_tests TEST_FILTER "-*Flow.*" NO_PRETTY_VALUES)
gtest_discover_tests(engine_tests TEST_FILTER "*Flow.*" NO_PRETTY_VALUES PROPERTIES LABELS slow)
