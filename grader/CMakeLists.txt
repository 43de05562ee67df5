# The judge's side. It never links CUDA or a student's code.
# Students wait for this build, so only the stages in which the time goes are optimised.
file(GLOB hot CONFIGURE_DEPENDS base/*.cpp run/*.cpp judge/*.cpp timing/*.cpp emulator/*.cpp)
foreach(file build/x86.cpp explain/loops.cpp report/html.cpp)
  list(APPEND hot ${CMAKE_CURRENT_SOURCE_DIR}/${file})
endforeach()
add_library(warplab_hot OBJECT ${hot})
target_link_libraries(warplab_hot PRIVATE warplab_common system::archive system::cctz system::icu_i18n system::sodium system::sqlite)

file(GLOB stages CONFIGURE_DEPENDS
     model/*.cpp kit/*.cpp sandbox/*.cpp intake/*.cpp build/*.cpp ranking/*.cpp grading/*.cpp explain/*.cpp
     report/*.cpp)
list(FILTER stages EXCLUDE REGEX "gpu_probe")
list(REMOVE_ITEM stages ${hot})
add_library(warplab_grader STATIC ${stages} $<TARGET_OBJECTS:warplab_hot>)
target_link_libraries(warplab_grader PUBLIC warplab_common Threads::Threads ${CMAKE_DL_LIBS}
                                     PRIVATE system::archive system::cctz system::icu_i18n system::icu system::json
                                             system::seccomp system::sodium system::sqlite system::toml)
target_precompile_headers(warplab_grader PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
                                                 <optional> <set> <span> <string> <vector> <fmt/core.h>)

file(GLOB course CONFIGURE_DEPENDS course/*.cpp course/lms/*.cpp)
add_library(warplab_course STATIC ${course})
target_link_libraries(warplab_course PUBLIC warplab_grader PRIVATE system::json system::yaml)

file(GLOB author CONFIGURE_DEPENDS author/*.cpp)
add_library(warplab_author STATIC ${author})
target_link_libraries(warplab_author PUBLIC warplab_course)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warplab ${commands})
target_link_libraries(warplab PRIVATE warplab_author system::cli11)
foreach(target warplab_course warplab_author warplab)
  target_precompile_headers(${target} REUSE_FROM warplab_grader)
endforeach()
set_target_properties(warplab_grader warplab_course warplab_author warplab PROPERTIES UNOPTIMISED ON)

add_executable(gpu_probe kit/gpu_probe.cpp)
target_link_libraries(gpu_probe PRIVATE warplab_options ${CMAKE_DL_LIBS})

# The runners, one of which is linked with each student's object.
add_library(runner_common OBJECT runner/crashes.cpp runner/launch_limits.cpp runner/main.cpp runner/report.cpp
                                 runner/serve.cpp)
target_link_libraries(runner_common PRIVATE warplab_options)
add_library(runner_host STATIC runner/host_backend.cpp)
target_link_libraries(runner_host PRIVATE runner_common warplab_options)
add_dependencies(warplab gpu_probe runner_host)

add_subdirectory(emulator)

if(WARPLAB_NVCC)
  add_library(runner_cuda STATIC runner/cuda/backend.cpp runner/cuda/cupti_clock.cpp runner/cuda/errors.cpp
                                 runner/cuda/event_clock.cpp runner/cuda/kernels.cu)
  target_include_directories(runner_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(runner_cuda PRIVATE runner_common warplab_options ${WARPLAB_CUDA_LINK_FLAGS})
  if(WARPLAB_CUPTI)
    target_include_directories(runner_cuda SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
    target_compile_definitions(runner_cuda PRIVATE WARPLAB_CUPTI)
  endif()
  add_executable(known_good runner/cuda/known_good.cu)
  target_link_libraries(known_good PRIVATE warplab_options ${CUDART_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads)
  # One build serves any card that the toolkit knows, as on a cluster whose login node has none.
  set_source_files_properties(runner/cuda/kernels.cu runner/cuda/known_good.cu
                              PROPERTIES COMPILE_OPTIONS "-arch=all-major;-Wno-deprecated-gpu-targets")
  add_dependencies(warplab runner_cuda known_good)
endif()
