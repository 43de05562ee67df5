// Reference: a thread transforms a whole column and then a whole row, in registers, by even/odd decomposition (HEVC's
// "partial butterflies").
// In the plain kernel every multiply needs two reads of shared memory. Here shared memory serves only to transpose. The
// matrix's even rows are symmetric and its odd rows antisymmetric, so outputs x and size − 1 − x are the sum and the
// difference of an even part and an odd part: 86 multiplies a column instead of 256, or 22 instead of 64.
#include "hevc.h"

constexpr int threads = 128;

struct Matrix {
  int at[32][32];
};

constexpr Matrix widened() {
  Matrix wide{};
  for (int k = 0; k < 32; ++k) {
    for (int x = 0; x < 32; ++x) wide.at[k][x] = hevc_matrix[k][x];
  }
  return wide;
}

// Once the loops are unrolled every index is a constant, so a multiply reads its factor straight from constant memory.
__constant__ Matrix matrix = widened();

// result[x] = start + Σ M[k][x] · values[k], for the n-point matrix M.
template <int n>
__device__ __forceinline__ void butterfly(const int (&values)[n], int start, int (&result)[n]) {
  if constexpr (n == 1) {
    result[0] = start + 64 * values[0];
  } else {
    int even_values[n / 2];
    int even[n / 2];
#pragma unroll
    for (int k = 0; k < n / 2; ++k) even_values[k] = values[2 * k];
    butterfly(even_values, start, even);
#pragma unroll
    for (int x = 0; x < n / 2; ++x) {
      int odd = 0;
#pragma unroll
      for (int k = 1; k < n; k += 2) odd += matrix.at[k * 32 / n][x] * values[k];
      result[x] = even[x] + odd;
      result[n - 1 - x] = even[x] - odd;
    }
  }
}

// Adds four residuals, not yet shifted, to the four bytes of a word.
__device__ unsigned add_residuals(unsigned pred, const int* sums) {
  unsigned word = 0;
#pragma unroll
  for (int byte = 0; byte < 4; ++byte) {
    const int sample = static_cast<int>((pred >> (8 * byte)) & 255) + (sums[byte] >> 12);
    word |= static_cast<unsigned>(min(max(sample, 0), 255)) << (8 * byte);
  }
  return word;
}

template <int size>
__global__ void __launch_bounds__(threads)
    transform(const std::int16_t* __restrict__ coeffs, const std::uint8_t* __restrict__ pred,
              std::uint8_t* __restrict__ out, int blocks) {
  // Padding the rows to an odd length lets a warp write rows, and read columns, without bank conflicts.
  __shared__ int t[threads / size][size][size + 1];
  const int line = threadIdx.x;  // this thread's column in the first pass, and its row in the second
  const int block = blockIdx.x * (threads / size) + threadIdx.y;
  // Spare threads repeat the last block of samples, so that the whole warp reaches __syncwarp.
  const int start = min(block, blocks - 1) * size * size;

  int values[size];
  int sums[size];
  uint2 words[size / 8];
#pragma unroll
  for (int k = 0; k < size; ++k) values[k] = coeffs[start + k * size + line];
#pragma unroll
  for (int x = 0; x < size; x += 8) words[x / 8] = *reinterpret_cast<const uint2*>(pred + start + line * size + x);
  butterfly(values, 64, sums);
#pragma unroll
  for (int y = 0; y < size; ++y) t[threadIdx.y][y][line] = min(max(sums[y] >> 7, -32768), 32767);
  __syncwarp();
  if (block >= blocks) return;

#pragma unroll
  for (int k = 0; k < size; ++k) values[k] = t[threadIdx.y][line][k];
  butterfly(values, 2048, sums);
#pragma unroll
  for (int x = 0; x < size; x += 8) {
    *reinterpret_cast<uint2*>(out + start + line * size + x) =
        make_uint2(add_residuals(words[x / 8].x, sums + x), add_residuals(words[x / 8].y, sums + x + 4));
  }
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int size, int blocks) {
  const dim3 block(size, threads / size);
  const int groups = (blocks + block.y - 1) / block.y;
  if (size == 16) {
    transform<16><<<groups, block>>>(coeffs, pred, out, blocks);
  } else {
    transform<8><<<groups, block>>>(coeffs, pred, out, blocks);
  }
}
