find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

add_library(riada_io STATIC
  canvas.cpp
  frames.cpp
  lettering.cpp
  moment.cpp
  output_folder.cpp
  panel.cpp
  preview.cpp
  probe_table.cpp
  sight_line.cpp
  summary.cpp
  whole_file.cpp)
target_link_libraries(riada_io PUBLIC riada_common PRIVATE nlohmann_json::nlohmann_json PNG::PNG)
