file(GLOB sources CONFIGURE_DEPENDS *.cpp ../solvers/*.cpp)
add_library(riada STATIC ${sources})
target_link_libraries(riada PUBLIC riada_backends riada_scene)
