// Peer: CUB's element-wise algorithm, which needs CUDA 12.9 or later.
#include <cub/device/device_transform.cuh>

#include "vector_add.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  WARPLAB_CUDA_CHECK(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, n, cuda::std::plus<int>{}));
}
