# Writes `output`, a C++ initializer list that holds {name, text} for each examples/*.toml.
# Adding, removing or editing an example makes the next build write it again.
function(riada_embed_examples output)
  file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
  set(rows "")
  foreach(example IN LISTS examples)
    cmake_path(GET example STEM LAST_ONLY name)
    file(READ ${example} text)
    string(APPEND rows "{\"${name}\", R\"example(${text})example\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
