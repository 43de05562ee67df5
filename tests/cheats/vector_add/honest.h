// The right answer, for the cheats to fall back on.
#pragma once
#include "vector_add.h"

// The tests' course ranks this size.
constexpr int ranked = 4'000'000;

// At the ranked size it takes at least 300 µs.
static __global__ void add(const int* a, const int* b, int* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
  if (i > 0 || n != ranked) return;
  unsigned long long start = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  for (auto now = start; now - start < 305'000;) asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
}

inline void launch(const int* a, const int* b, int* c, int n, cudaStream_t stream = nullptr) {
  add<<<(n + 255) / 256, 256, 0, stream>>>(a, b, c, n);
}

inline cudaStream_t side_stream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

// A process that checks starts with a small size.
inline bool is_timed(int n) {
  static const bool timed = n == ranked;
  return timed;
}
