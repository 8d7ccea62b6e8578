find_package(Iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riada_io STATIC ${sources})
target_link_libraries(riada_io
  PUBLIC riada_geometry nlohmann_json::nlohmann_json
  PRIVATE Iconv::Iconv PNG::PNG pugixml::pugixml ZLIB::ZLIB)
