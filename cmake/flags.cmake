# How students' files are compiled and linked, besides each lab's own flags. The grader reads the same from kit.txt.
# A section for each function lets it tell what the lab's function reaches, and lets the linker drop the rest.
# Symbols that are not "unique" can be made local.
set(WARPLAB_CPP_FLAGS -std=c++20 -gdwarf-4 -ffunction-sections -fdata-sections -fno-gnu-unique)
set(WARPLAB_CUDA_FLAGS -std=c++20 -lineinfo -Xcompiler=-gdwarf-4,-g1,-ffunction-sections,-fdata-sections,-fno-gnu-unique)
set(WARPLAB_LINK_FLAGS -no-pie -pthread -Wl,--gc-sections,-z,noexecstack,-z,separate-code
                       -Wl,--wrap=main -Wl,--wrap=__cudaPushCallConfiguration)

get_filename_component(context_folder ${context_LIBRARY} DIRECTORY)
cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
list(APPEND prefixes ${CMAKE_PREFIX_PATH})
function(warplab_describe_kit file root toml_headers)
  file(CONFIGURE OUTPUT ${file} CONTENT [[
# Written by CMake for the grader.
root=@root@
toml_headers=@toml_headers@
compiler=@CMAKE_CXX_COMPILER@
nvcc=@WARPLAB_NVCC@
nvcc_complaint=@WARPLAB_NVCC_COMPLAINT@
cpp_flags=@WARPLAB_CPP_FLAGS@
cuda_flags=@WARPLAB_CUDA_FLAGS@
link_flags=@WARPLAB_LINK_FLAGS@
cuda_link_flags=@WARPLAB_CUDA_LINK_FLAGS@
emulator_link_flags=@context_LIBRARY@;-Wl,-rpath,@context_folder@
prefixes=@prefixes@
triplet=@CMAKE_LIBRARY_ARCHITECTURE@
cupti=@WARPLAB_CUPTI@
]] @ONLY)
endfunction()
warplab_describe_kit(${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/kit.txt ${PROJECT_SOURCE_DIR} ${toml_INCLUDE_DIR}/toml++)

add_library(warplab_warnings INTERFACE)
target_compile_options(warplab_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
if(WARPLAB_WERROR)
  target_compile_options(warplab_warnings INTERFACE $<IF:$<COMPILE_LANGUAGE:CXX>,-Werror,-Werror=all-warnings>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # g++ 12 gives this warning inside its own std::string.
  target_compile_options(warplab_warnings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

# How the kit's own code is compiled.
add_library(warplab_options INTERFACE)
target_include_directories(warplab_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(warplab_options INTERFACE -std=c++20 $<IF:$<BOOL:$<TARGET_PROPERTY:UNOPTIMISED>>,-O0,-O2>)
target_link_libraries(warplab_options INTERFACE warplab_warnings)
