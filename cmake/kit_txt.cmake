# lib/kit.txt tells the grader where the kit is, and which tools and flags to use.
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
list(APPEND prefixes ${CMAKE_PREFIX_PATH})
function(warplab_describe_kit file root toml_headers)
  file(CONFIGURE OUTPUT ${file} CONTENT [[
# Written by CMake for the grader.
root=@root@
toml_headers=@toml_headers@
compiler=@CMAKE_CXX_COMPILER@
cpp_flags=@WARPLAB_CPP_FLAGS@
cuda_flags=@WARPLAB_CUDA_FLAGS@
link_flags=@WARPLAB_LINK_FLAGS@
prefixes=@prefixes@
triplet=@CMAKE_LIBRARY_ARCHITECTURE@
@WARPLAB_TOOLKIT_LINES@
]] @ONLY)
endfunction()
warplab_describe_kit(${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kit.txt ${PROJECT_SOURCE_DIR} ${toml_INCLUDE_DIR}/toml++)
