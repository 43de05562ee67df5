# The runners, one of which is linked with each student's object.
add_library(runner_common OBJECT crashes.cpp launch_limits.cpp main.cpp report.cpp
                                 serve.cpp)
target_link_libraries(runner_common PRIVATE warplab_options)
add_library(runner_host STATIC host_backend.cpp)
target_link_libraries(runner_host PRIVATE runner_common warplab_options)
add_dependencies(warplab runner_host)

# The emulator's runtime.
file(GLOB runtime CONFIGURE_DEPENDS emulated/*.cpp)
add_library(runner_emulated STATIC ${runtime})
target_include_directories(runner_emulated SYSTEM PRIVATE ../emulator/include)
target_compile_options(runner_emulated PRIVATE -fno-omit-frame-pointer -fno-pie -fdata-sections -fno-stack-protector)
target_link_libraries(runner_emulated PRIVATE runner_common warplab_options system::context)
set_source_files_properties(emulated/builtins.cpp PROPERTIES COMPILE_OPTIONS -gdwarf-4)
add_dependencies(warplab runner_emulated)

if(WARPLAB_NVCC)
  add_library(runner_cuda STATIC cuda/backend.cpp cuda/cupti_clock.cpp cuda/errors.cpp
                                 cuda/event_clock.cpp cuda/kernels.cu)
  target_include_directories(runner_cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(runner_cuda PRIVATE runner_common warplab_options ${WARPLAB_CUDA_LINK_FLAGS})
  if(WARPLAB_CUPTI)
    target_include_directories(runner_cuda SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
    target_compile_definitions(runner_cuda PRIVATE WARPLAB_CUPTI)
  endif()
  add_executable(known_good cuda/known_good.cu)
  target_link_libraries(known_good PRIVATE warplab_options ${CUDART_LIBRARY} ${CMAKE_DL_LIBS} Threads::Threads)
  # One build serves any card that the toolkit knows, as on a cluster whose login node has none.
  set_source_files_properties(cuda/kernels.cu cuda/known_good.cu
                              PROPERTIES COMPILE_OPTIONS "-arch=all-major;-Wno-deprecated-gpu-targets")
  add_dependencies(warplab runner_cuda known_good)
endif()
