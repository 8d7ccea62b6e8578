find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)

add_library(riada_io STATIC
  canvas.cpp
  frame_reader.cpp
  frames.cpp
  lettering.cpp
  moment.cpp
  output_folder.cpp
  panel.cpp
  preview.cpp
  probe_table.cpp
  scene_file.cpp
  sight_line.cpp
  summary.cpp
  whole_file.cpp)
target_link_libraries(riada_io
  PUBLIC riada_common nlohmann_json::nlohmann_json
  PRIVATE PNG::PNG pugixml::pugixml)
