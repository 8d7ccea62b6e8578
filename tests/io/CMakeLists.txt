find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

add_executable(io_tests files_test.cpp preview_test.cpp run_parts_test.cpp)
target_link_libraries(io_tests PRIVATE
  riada_io riada_cli_parts nlohmann_json::nlohmann_json PNG::PNG GTest::gmock_main)
gtest_discover_tests(io_tests)
