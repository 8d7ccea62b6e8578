find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)

# cpp-httplib is a single header, which Debian alone splits into a header and a library.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
add_library(riada_httplib INTERFACE)
file(STRINGS ${HTTPLIB_INCLUDE_DIR}/httplib.h whole REGEX "^inline Server::Server")
if(whole)
  target_include_directories(riada_httplib SYSTEM INTERFACE ${HTTPLIB_INCLUDE_DIR})
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  target_link_libraries(riada_httplib INTERFACE PkgConfig::httplib)
endif()

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root}
  ${root}/web/*.html ${root}/web/*.css ${root}/web/*.js ${root}/web/*.svg ${root}/web/*.wgsl
  ${root}/examples/lab/*.toml)
list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE sources)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${embedded} -P cmake/embed_files.cmake
  DEPENDS ${sources} ${root}/cmake/embed_files.cmake
  WORKING_DIRECTORY ${root}
  VERBATIM)

add_library(riada_lab STATIC
  ${embedded}
  about.cpp
  control.cpp
  embedded.cpp
  live.cpp
  live_run.cpp
  packet.cpp
  play.cpp
  presets.cpp
  recorded_scene.cpp
  replay.cpp
  scenery.cpp
  server.cpp
  site.cpp)
target_include_directories(riada_lab PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(riada_lab
  PUBLIC riada
  PRIVATE riada_httplib riada_io nlohmann_json::nlohmann_json Threads::Threads
    tomlplusplus::tomlplusplus ZLIB::ZLIB)
