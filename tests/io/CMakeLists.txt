find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(io_tests ${sources})
target_link_libraries(io_tests PRIVATE
  riada_scene riada_cli_parts nlohmann_json::nlohmann_json PNG::PNG GTest::gmock_main)
gtest_discover_tests(io_tests)
