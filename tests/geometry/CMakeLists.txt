file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(geometry_tests ${sources})
target_link_libraries(geometry_tests PRIVATE riada_scene GTest::gmock_main)
gtest_discover_tests(geometry_tests)
