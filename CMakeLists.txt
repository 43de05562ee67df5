cmake_minimum_required(VERSION 3.22)
project(warplab VERSION 1.0.0 LANGUAGES CXX)

option(WARPLAB_CUDA "Use the CUDA Toolkit if there is one" ON)
option(WARPLAB_WERROR "Look for warnings in the kit's own code, and treat them as errors" OFF)
option(WARPLAB_UNITY "Compile several files as one unit; clang-tidy and editors need this off" ON)
option(WARPLAB_PREBUILT "The launcher has put a prebuilt checker into the build folder" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(cmake/cuda.cmake)
include(cmake/flags.cmake)
if(WARPLAB_PREBUILT)
  include(cmake/prebuilt.cmake)
  include(cmake/labs.cmake)
  return()
endif()

# A students' copy lacks the instructor's rooms, and needs none of their libraries.
if(EXISTS ${PROJECT_SOURCE_DIR}/grader/course)
  set(WARPLAB_INSTRUCTOR ON)
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/grader/server) # Gradescope's copy lacks only this one
  set(WARPLAB_SERVER ON)
endif()
include(cmake/libraries.cmake)
include(cmake/kit_txt.cmake)

add_subdirectory(common)
add_subdirectory(grader)
include(cmake/problems.cmake)
include(cmake/labs.cmake)
if(EXISTS ${PROJECT_SOURCE_DIR}/.kit-files) # a students' copy has no more than this
  return()
endif()

include(cmake/install.cmake)
add_subdirectory(benchmarks)

enable_testing()
add_subdirectory(tests)
