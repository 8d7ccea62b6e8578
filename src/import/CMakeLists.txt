find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riada_import STATIC ${sources})
target_link_libraries(riada_import PRIVATE riada_cli_parts riada_scene CLI11::CLI11)
