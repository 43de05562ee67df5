// Mistake: the passes are swapped, which changes where the rounding falls.
// finding: wrong_value
// hint: columns
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out) {
  __shared__ int m[32][32];
  __shared__ int input[32][32];
  __shared__ int t[32][32];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int sample = blockIdx.x * 1024 + y * 32 + x;
  m[y][x] = matrix[y][x];
  input[y][x] = coeffs[sample];
  __syncthreads();

  int sum = 64;
  for (int k = 0; k < 32; ++k) sum += input[y][k] * m[k][x];
  t[y][x] = min(max(sum >> 7, -32768), 32767);
  __syncthreads();

  sum = 2048;
  for (int k = 0; k < 32; ++k) sum += m[k][y] * t[k][x];
  out[sample] = min(max(pred[sample] + (sum >> 12), 0), 255);
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  transform<<<blocks, dim3(32, 32)>>>(coeffs, pred, out);
}
