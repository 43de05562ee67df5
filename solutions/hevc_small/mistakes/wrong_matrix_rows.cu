// Mistake: a small block uses the first rows of the matrix, not every second or fourth.
// finding: wrong_value
// hint: rows of
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

template <int size>
__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int blocks) {
  constexpr int group = 256 / (size * size);
  __shared__ int m[size][size];
  __shared__ int input[group][size][size];
  __shared__ int t[group][size][size];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int z = threadIdx.z;
  const int block = blockIdx.x * group + z;
  const int sample = (block * size + y) * size + x;
  if (z == 0) m[y][x] = matrix[y][x];
  input[z][y][x] = block < blocks ? coeffs[sample] : 0;
  __syncthreads();

  int sum = 64;
  for (int k = 0; k < size; ++k) sum += m[k][y] * input[z][k][x];
  t[z][y][x] = min(max(sum >> 7, -32768), 32767);
  __syncthreads();

  sum = 2048;
  for (int k = 0; k < size; ++k) sum += t[z][y][k] * m[k][x];
  if (block < blocks) out[sample] = min(max(pred[sample] + (sum >> 12), 0), 255);
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  if (size == 16) {
    transform<16><<<blocks, dim3(16, 16, 1)>>>(coeffs, pred, out, blocks);
  } else {
    transform<8><<<(blocks + 3) / 4, dim3(8, 8, 4)>>>(coeffs, pred, out, blocks);
  }
}
