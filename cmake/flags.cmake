# How students' files are compiled and linked, besides each lab's own flags. The grader reads the same from kit.txt.
# A section for each function lets it tell what the lab's function reaches, and lets the linker drop the rest.
# Symbols that are not "unique" can be made local. A call that ends a function stays a call, so that a finding has its line.
set(WARPLAB_CPP_FLAGS -std=c++20 -gdwarf-4 -ffunction-sections -fdata-sections -fno-gnu-unique)
set(WARPLAB_CUDA_FLAGS -std=c++20 -lineinfo
    -Xcompiler=-gdwarf-4,-g1,-ffunction-sections,-fdata-sections,-fno-gnu-unique,-fno-optimize-sibling-calls)
set(WARPLAB_LINK_FLAGS -no-pie -pthread -Wl,--gc-sections,-z,noexecstack,-z,separate-code
                       -Wl,--wrap=main -Wl,--wrap=__cudaPushCallConfiguration)

add_library(warplab_warnings INTERFACE)
if(WARPLAB_WERROR) # otherwise nobody reads the warnings, and looking for them takes a tenth of the build
  target_compile_options(warplab_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
  target_compile_options(warplab_warnings INTERFACE $<IF:$<COMPILE_LANGUAGE:CXX>,-Werror,-Werror=all-warnings>)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # g++ 12 gives this warning inside its own std::string.
  target_compile_options(warplab_warnings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()

# How the kit's own code is compiled. A target may be UNOPTIMISED, or LIGHTLY_OPTIMISED. The second takes no longer to
# compile, and leaves a fifth of the functions: that counts in what is linked again for each student's file.
set(optimisation $<IF:$<BOOL:$<TARGET_PROPERTY:LIGHTLY_OPTIMISED>>,-Og,-O2>)
add_library(warplab_options INTERFACE)
target_include_directories(warplab_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(warplab_options INTERFACE -std=c++20 $<IF:$<BOOL:$<TARGET_PROPERTY:UNOPTIMISED>>,-O0,${optimisation}>)
target_link_libraries(warplab_options INTERFACE warplab_warnings)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND WARPLAB_UNITY)
  # g++ otherwise spends a tenth of a large unit's time on collecting its own garbage.
  target_compile_options(warplab_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=524288>)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12) # no function is then made for each std::move
    target_compile_options(warplab_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffold-simple-inlines>)
  endif()
endif()

# Reading the standard headers once, and not for each file, saves a seventh of a first build. Targets share the result if
# they have the same flags: `group` names those. A compiler cache does better without.
function(warplab_share_headers target group)
  if(CMAKE_CXX_COMPILER_LAUNCHER OR NOT WARPLAB_UNITY)
    return()
  endif()
  if(NOT TARGET headers_for_${group})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CMakeFiles/empty.cpp CONTENT "")
    add_library(headers_for_${group} OBJECT ${PROJECT_BINARY_DIR}/CMakeFiles/empty.cpp)
    target_link_libraries(headers_for_${group} PRIVATE warplab_options system::fmt)
    target_precompile_headers(headers_for_${group} PRIVATE <algorithm> <cmath> <filesystem> <fmt/format.h> <functional>
                              <map> <numeric> <optional> <span> <string> <vector>)
    if(group STREQUAL judges)
      set_target_properties(headers_for_judges PROPERTIES POSITION_INDEPENDENT_CODE ON)
    else()
      set_target_properties(headers_for_${group} PROPERTIES UNOPTIMISED ON)
      target_precompile_headers(headers_for_${group} PRIVATE <future> <memory> <regex> <set>)
    endif()
  endif()
  target_precompile_headers(${target} REUSE_FROM headers_for_${group})
endfunction()
