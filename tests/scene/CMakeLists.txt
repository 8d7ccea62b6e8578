add_executable(scene_tests load_test.cpp parse_test.cpp refusal_test.cpp settings_test.cpp)
target_compile_definitions(scene_tests PRIVATE RIADA_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(scene_tests PRIVATE riada_scene GTest::gtest_main)
gtest_discover_tests(scene_tests)
