# Writes `output`, a C++ initializer list that holds {stem, text} for each file that fits `pattern`.
# Adding, removing or editing such a file makes the next build write it again.
function(riada_embed_texts output pattern)
  file(GLOB paths CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  set(rows "")
  foreach(path IN LISTS paths)
    cmake_path(GET path STEM LAST_ONLY name)
    file(READ ${path} text)
    string(APPEND rows "{\"${name}\", R\"text(${text})text\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
