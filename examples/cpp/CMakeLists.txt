# A project of its own. It uses an installed Riada, or with -DRIADA_SOURCE=FOLDER a checkout.
cmake_minimum_required(VERSION 3.25)
project(riada_examples CXX)

if(RIADA_SOURCE)
  add_subdirectory(${RIADA_SOURCE} riada EXCLUDE_FROM_ALL)
else()
  find_package(riada 0.1 REQUIRED)
endif()

enable_testing()
function(add_example name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "There is no GPU")
endfunction()

add_example(neighbors neighbors.cpp riada::neighbors)

if(TARGET riada::riada)
  add_example(dam_break dam_break.cpp riada::riada)
endif()

if(RIADA_CUDA)
  enable_language(CUDA)
  add_example(visitor visitor.cu riada::neighbors)
endif()
