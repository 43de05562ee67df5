# The measurements that the problems' pages quote. `./warplab experiments` builds and runs them.
if(NOT WARPLAB_NVCC)
  add_custom_target(experiments DEPENDS warplab)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_executable(experiments EXCLUDE_FROM_ALL ${sources})
target_include_directories(experiments PRIVATE ../../common ../../labs/hevc ../../labs/matmul)
target_include_directories(experiments SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(experiments PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-arch=${WARPLAB_ARCHITECTURE}>)
target_link_libraries(experiments PRIVATE runner_cuda warplab_options system::fmt)
add_dependencies(experiments warplab problems)
add_dependencies(solutions experiments)

# The CPU gets its best chance: the vectoriser, and every instruction of this machine.
add_library(on_the_cpu OBJECT EXCLUDE_FROM_ALL ../../labs/vector_add/yardsticks/one_core.cpp
                              ../../labs/matmul/yardsticks/one_core.cpp ../../labs/hevc/yardsticks/one_core.cpp)
target_include_directories(on_the_cpu PRIVATE ../../labs/vector_add ../../labs/matmul ../../labs/hevc)
target_compile_options(on_the_cpu PRIVATE -O3 -march=native -ffp-contract=fast)
target_compile_definitions(on_the_cpu PRIVATE vector_add=add_on_cpu matmul=multiply_on_cpu
                                              hevc_transform_add=transform_on_cpu)
target_link_libraries(experiments PRIVATE on_the_cpu)

# Each of these solutions is compiled into the namespace <lab>::<file>; rungs.h declares them.
foreach(rung IN ITEMS matmul_naive/coalesced hevc_32/two_products hevc_32/butterflies hevc_32/tensor_cores
                      hevc_small/two_products hevc_small/butterflies hevc_small/tensor_cores
                      hevc_transfer/allocate_and_copy hevc_transfer/pinned_once hevc_transfer/zero_copy)
  string(REPLACE "/" "::" space ${rung})
  file(CONFIGURE OUTPUT rungs/${rung}.cu CONTENT [[
#include "hevc.h"
#include "matmul.h"
#include "tensor_cores.h"
namespace @space@ {
#include "solutions/@rung@.cu"
}
]] @ONLY)
  target_sources(experiments PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/rungs/${rung}.cu)
endforeach()
