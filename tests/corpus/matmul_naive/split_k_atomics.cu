// b is transposed into pitched memory, c is cleared, and two blocks add their halves of each sum atomically.
#include "matmul.h"

class View {
 public:
  __host__ __device__ View(float* data, size_t pitch) : data_(reinterpret_cast<char*>(data)), pitch_(pitch) {}
  __device__ float& operator()(int row, int column) const {
    return reinterpret_cast<float*>(data_ + row * pitch_)[column];
  }

 private:
  char* data_;
  size_t pitch_;
};

__global__ void transpose(const float* b, View turned, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < n) turned(column, blockIdx.y) = b[blockIdx.y * n + column];
}

__global__ void multiply(const float* a, View turned, float* c, int m, int n, int k) {
  const int column = blockIdx.x * 16 + threadIdx.x;
  const int row = blockIdx.y * 16 + threadIdx.y;
  const auto term = [&](int i) { return a[row * k + i] * turned(column, i); };
  if (row >= m || column >= n) return;
  float sum = 0;
  for (int i = blockIdx.z; i < k; i += 2) sum += term(i);
  atomicAdd(&c[row * n + column], sum);
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  float* turned = nullptr;
  size_t pitch = 0;
  WARPLAB_CUDA_CHECK(cudaMallocPitch(&turned, &pitch, k * sizeof(float), n));
  WARPLAB_CUDA_CHECK(cudaMemsetAsync(c, 0, sizeof(float) * m * n));
  transpose<<<dim3((n + 31) / 32, k), 32>>>(b, View(turned, pitch), n);
  multiply<<<dim3((n + 15) / 16, (m + 15) / 16, 2), dim3(16, 16)>>>(a, View(turned, pitch), c, m, n, k);
  WARPLAB_CUDA_CHECK(cudaFree(turned));
}
