#pragma once
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

namespace warplab {

// The block shape to launch with: `fallback`, unless WARPLAB_BLOCK_SHAPE holds another, such as 32x8.
// That lets you try shapes without editing your file. Grading always uses the fallback.
inline dim3 block_shape(dim3 fallback) {
  static const char* const text = std::getenv("WARPLAB_BLOCK_SHAPE");
  dim3 shape;
  return text != nullptr && std::sscanf(text, "%ux%ux%u", &shape.x, &shape.y, &shape.z) >= 1 ? shape : fallback;
}

}  // namespace warplab
