// Each lane loads its neighbour's operands, and hands them over as one vector. A pair of halves supplies the sign.
#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include "vector_add.h"

__global__ void add(const int* a, const int* b, int* c, int n, float minus_one) {
  const auto pair = cooperative_groups::tiled_partition<2>(cooperative_groups::this_thread_block());
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int other = i ^ 1;
  const int4 own = pair.shfl_xor(other < n ? make_int4(a[other], b[other], other, 0) : int4{}, 1);
  const int one = static_cast<int>(__high2float(-__float2half2_rn(minus_one)));
  if (i < n) c[own.z] = own.x + one * own.y;
}

void vector_add(const int* a, const int* b, int* c, int n) { add<<<(n + 127) / 128, 128>>>(a, b, c, n, -1); }
