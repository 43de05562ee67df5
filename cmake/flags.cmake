# How students' files are compiled and linked, besides each lab's own flags. The grader reads the same from kit.txt.
# A section for each function lets it tell what the lab's function reaches, and lets the linker drop the rest.
# Symbols that are not "unique" can be made local.
set(WARPLAB_CPP_FLAGS -std=c++20 -gdwarf-4 -ffunction-sections -fdata-sections -fno-gnu-unique)
set(WARPLAB_CUDA_FLAGS -std=c++20 -lineinfo -Xcompiler=-gdwarf-4,-g1,-ffunction-sections,-fdata-sections,-fno-gnu-unique)
set(WARPLAB_LINK_FLAGS -no-pie -pthread -Wl,--gc-sections,-z,noexecstack,-z,separate-code
                       -Wl,--wrap=main -Wl,--wrap=__cudaPushCallConfiguration)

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
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND WARPLAB_UNITY)
  # g++ otherwise spends a tenth of a large unit's time on collecting its own garbage.
  target_compile_options(warplab_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=524288>)
endif()
