find_package(assimp REQUIRED)
find_package(muparser REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/embed_texts.cmake)
riada_embed_texts(${CMAKE_CURRENT_BINARY_DIR}/examples.inc ${PROJECT_SOURCE_DIR}/examples/*.toml)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riada_scene STATIC ${sources})
target_include_directories(riada_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(riada_scene PUBLIC riada_io PRIVATE assimp::assimp muparser::muparser tomlplusplus::tomlplusplus)
