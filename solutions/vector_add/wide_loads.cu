// Reference: each thread adds four elements with vectorised, 16-byte loads (int4).
// With 4-byte loads, too few bytes are in flight at once to hide the memory's latency and use its whole bandwidth.
#include "vector_add.h"

constexpr int threads = 256;

__global__ void add(const int* __restrict__ a, const int* __restrict__ b, int* __restrict__ c, int n) {
  const int first = 4 * (blockIdx.x * threads + threadIdx.x);
  if (first + 4 <= n) {
    // The buffers start on a 256-byte boundary, so every fourth element is aligned for an int4.
    const int4 x = *reinterpret_cast<const int4*>(a + first);
    const int4 y = *reinterpret_cast<const int4*>(b + first);
    *reinterpret_cast<int4*>(c + first) = make_int4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
  } else {
    for (int i = first; i < n; ++i) c[i] = a[i] + b[i];
  }
}

void vector_add(const int* a, const int* b, int* c, int n) {
  constexpr int per_block = 4 * threads;
  add<<<(n + per_block - 1) / per_block, threads>>>(a, b, c, n);
}
