find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riada_bench STATIC ${sources})
target_link_libraries(riada_bench PRIVATE
  riada riada_io riada_search CLI11::CLI11 nlohmann_json::nlohmann_json)
