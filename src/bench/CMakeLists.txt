find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(riada_bench STATIC cases.cpp command.cpp marin.cpp)
target_link_libraries(riada_bench PRIVATE riada riada_io CLI11::CLI11 nlohmann_json::nlohmann_json)
