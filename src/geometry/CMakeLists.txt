file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(riada_geometry STATIC ${sources})
target_link_libraries(riada_geometry PUBLIC riada_neighbors)
