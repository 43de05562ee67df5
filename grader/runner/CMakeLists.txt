# The runners, one of which is linked with each student's object.
add_library(runner_common OBJECT crashes.cpp launch_limits.cpp main.cpp older_libstdcxx.cpp report.cpp serve.cpp)
target_link_libraries(runner_common PRIVATE warplab_options)
add_library(runner_host STATIC host_backend.cpp)
target_link_libraries(runner_host PRIVATE runner_common warplab_options)
# The launcher of a students' copy makes the CUDA runners from this, for a toolkit other than the instructor's.
add_library(runner_loop STATIC)
target_link_libraries(runner_loop PRIVATE runner_common)
add_dependencies(warplab runner_host runner_loop)

# The emulated device, behind those parts of the stand-in that serve either device. An object needs the one that was
# compiled with its own CUDA headers.
file(GLOB emulated CONFIGURE_DEPENDS emulated/*.cpp)
function(warplab_emulated_runner name)
  add_library(${name} STATIC ${emulated} stand_in/copies.cpp stand_in/device.cpp stand_in/launches.cpp
                             stand_in/streams.cpp stand_in/textures.cpp)
  target_include_directories(${name} SYSTEM PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE runner_common warplab_options)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0 LIGHTLY_OPTIMISED ON)
  add_dependencies(warplab ${name})
endfunction()
warplab_emulated_runner(runner_emulated ../emulator/include)

if(WARPLAB_NVCC)
  warplab_emulated_runner(runner_emulated_nvcc ${WARPLAB_CUDA_INCLUDES})

  add_library(cuda_headers INTERFACE)
  target_include_directories(cuda_headers SYSTEM INTERFACE ${WARPLAB_CUDA_INCLUDES})
  target_link_libraries(cuda_headers INTERFACE warplab_options)

  # The grader's own work on the GPU, for the GPU process and for a runner that has the real runtime.
  add_library(own_gpu_work OBJECT cuda/cupti_clock.cpp cuda/event_clock.cpp cuda/kernels.cu cuda/lab_buffers.cpp cuda/tensor_map.cpp)
  target_link_libraries(own_gpu_work PRIVATE cuda_headers)
  if(WARPLAB_CUPTI)
    target_compile_definitions(own_gpu_work PRIVATE WARPLAB_CUPTI)
  endif()
  add_library(cuda_errors OBJECT cuda/errors.cpp)
  target_link_libraries(cuda_errors PRIVATE cuda_headers)
  add_library(runner_cuda STATIC cuda/backend.cpp)
  target_link_libraries(runner_cuda PRIVATE runner_common own_gpu_work cuda_errors cuda_headers ${WARPLAB_CUDA_LINK_FLAGS})

  file(GLOB stand_in CONFIGURE_DEPENDS stand_in/*.cpp)
  add_library(runner_stand_in STATIC ${stand_in} ../protocol/orders.cpp)
  target_link_libraries(runner_stand_in PRIVATE runner_common cuda_errors cuda_headers)
  set_target_properties(own_gpu_work runner_stand_in PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  set_target_properties(own_gpu_work cuda_errors runner_cuda runner_stand_in PROPERTIES UNOPTIMISED ON)
  foreach(target IN ITEMS cuda_errors runner_cuda runner_stand_in)
    warplab_share_headers(${target} rooms)
  endforeach()
  set_source_files_properties(cuda/kernels.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  add_executable(known_good cuda/known_good.cu)
  list(GET WARPLAB_CUDA_LINK_FLAGS 0 cuda_runtime)
  target_link_libraries(known_good PRIVATE warplab_options ${cuda_runtime} ${CMAKE_DL_LIBS} Threads::Threads)
  # One build serves any card that the toolkit knows, as on a cluster whose login node has none.
  set_source_files_properties(cuda/kernels.cu cuda/known_good.cu PROPERTIES COMPILE_OPTIONS "${WARPLAB_EVERY_GPU_FLAGS}")
  add_dependencies(warplab runner_cuda runner_stand_in known_good)
endif()

# The linker takes main.cpp only if a program has no entry of its own, and serve.cpp only if it has a lab. So each stays
# an object by itself.
set_target_properties(runner_common PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(main.cpp serve.cpp older_libstdcxx.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
