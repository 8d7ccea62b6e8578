find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# The parts that need neither the engine nor the command line, apart for their tests.
add_library(riada_cli_parts STATIC messages.cpp progress.cpp schedule.cpp)
target_link_libraries(riada_cli_parts PUBLIC riada_common)

add_executable(riada_cli browser.cpp history.cpp lab.cpp main.cpp recorder.cpp reports.cpp
  resolved_scene.cpp run.cpp)
target_link_libraries(riada_cli PRIVATE
  riada riada_bench riada_cli_parts riada_import riada_io riada_lab riada_launch CLI11::CLI11 Threads::Threads)
set_target_properties(riada_cli PROPERTIES OUTPUT_NAME riada BUILD_RPATH $ORIGIN)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS RIADA_VERSION="${PROJECT_VERSION}")
