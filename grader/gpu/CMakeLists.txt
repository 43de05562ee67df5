# The GPU process. It is a library first, since the launcher of a students' copy links it with the toolkit that is there.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpu_server OBJECT ${sources} ../protocol/orders.cpp)
target_link_libraries(gpu_server PRIVATE cuda_headers)
set_target_properties(gpu_server PROPERTIES UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_BATCH_SIZE 0 UNOPTIMISED ON)
warplab_share_headers(gpu_server rooms)

add_library(gpu_library STATIC)
target_link_libraries(gpu_library PRIVATE gpu_server own_gpu_work ${WARPLAB_CUDA_LINK_FLAGS} Threads::Threads)
set_target_properties(gpu_library PROPERTIES OUTPUT_NAME gpu_process)

add_executable(gpu_process $<TARGET_OBJECTS:gpu_server>)
target_link_libraries(gpu_process PRIVATE gpu_library)
add_dependencies(warplab gpu_process)
