# A script: writes OUTPUT, a C++ initializer list that holds {path, bytes} for each of FILES.
set(rows "")
foreach(path IN LISTS FILES)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "{\"${path}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "${rows}")
