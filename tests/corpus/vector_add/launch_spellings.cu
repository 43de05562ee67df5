// Each launch adds every twelfth element, and each is spelled in another way.
#include <cstddef>

#include "vector_add.h"

#define LAUNCH(kernel, ...) kernel<<<blocks, 64>>>(__VA_ARGS__)

struct Job {
  const int* a;
  const int* b;
  int* c;
  int n;
};

__device__ void add_part(const Job& job, int part) {
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const int i = 12 * (64 * block + thread) + part;
  if (i < job.n) job.c[i] = job.a[i] + job.b[i];
}

__global__ void plain(Job job, int part) { add_part(job, part); }
extern "C" __global__ void with_default(Job job, const int* unused, int part = 3) {
  add_part(job, unused == nullptr ? part : 0);
}
__global__ void overloaded(Job job, int part) { add_part(job, part); }
__global__ void overloaded(Job job, float part) { add_part(job, static_cast<int>(part)); }

namespace outer {
template <int first, int second, class T>
static __global__ void __launch_bounds__(64, 1) templated(Job job, T /*tag*/) {
  add_part(job, first + second);
}
}  // namespace outer

template <class T>
struct Box {
  T value;
};

void vector_add(const int* a, const int* b, int* c, int n) {
  const Job job{a, b, c, n};
  const int blocks = (n + 767) / 768;
  const char* const decoy = R"(plain<<<1, 1>>>(job, 0); " __shared__)";
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  void (*table[])(Job, int) = {plain};
  int part = 9;
  // clang-format off
  plain << <blocks, 64 >> > (job, 0);
  LAUNCH(plain, job, 1);
  with_default<<<blocks, 64>>>({a, b, c, n}, NULL, 2);  // NOLINT(modernize-use-nullptr)
  with_default<<<blocks, dim3(4, 4, 4), 0, 0>>>(job, nullptr);  // NOLINT(modernize-use-nullptr)
  overloaded<<<dim3((blocks + 3) / 4, 2, 2), dim3(8, 8), 16, stream>>>(job, 4.0F);
  outer::templated<2, (6 >> 1)><<<blocks, 64>>>(job, 'x');
  ::outer::templated<3, 3, Box<Box<int>>><<<blocks,
                                           1'024 / 16>>>(job,
                                                         Box<Box<int>>{});
  if (decoy[0] == 'p') (plain)<<<(blocks > 1 ? blocks : 1), 64>>>(job, 7); else plain<<<1, 1>>>(job, 0);
  table[0]<<<static_cast<unsigned>(blocks), 64>>>(job, 8);
  for (int turn = 0; turn < 2; ++turn) plain<<<blocks, 64>>>(job, part++);
  [&] { (*table[0])<<<blocks, 64>>>(job, part); }();
  // clang-format on
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}
