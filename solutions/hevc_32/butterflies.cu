// Reference: a thread transforms a whole column and then a whole row, in registers, by even/odd decomposition (HEVC's
// "partial butterflies").
// The plain kernel spends 1,024 multiplies on a column, each with two reads of shared memory. The matrix's even rows
// are symmetric and are the 16-point matrix; its odd rows are antisymmetric. So outputs x and 31 − x are the sum and
// the difference of an even part and an odd part. Splitting the even part recursively leaves 342 multiplies.
#include "hevc.h"

constexpr int blocks_per_group = 4;  // blocks of samples in a thread block ("group"); one warp transforms each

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

__global__ void __launch_bounds__(32 * blocks_per_group)
    transform(const std::int16_t* __restrict__ coeffs, const std::uint8_t* __restrict__ pred,
              std::uint8_t* __restrict__ out, int blocks) {
  // Padding the rows to an odd length lets a warp write a row, and read a column, without bank conflicts.
  __shared__ int t[blocks_per_group][32][33];
  const int line = threadIdx.x;  // this thread's column in the first pass, and its row in the second
  const int block = blockIdx.x * blocks_per_group + threadIdx.y;
  if (block >= blocks) return;

  int values[32];
  int sums[32];
#pragma unroll
  for (int k = 0; k < 32; ++k) values[k] = coeffs[block * 1024 + k * 32 + line];
  butterfly(values, 64, sums);
#pragma unroll
  for (int y = 0; y < 32; ++y) t[threadIdx.y][y][line] = min(max(sums[y] >> 7, -32768), 32767);
  __syncwarp();

#pragma unroll
  for (int k = 0; k < 32; ++k) values[k] = t[threadIdx.y][line][k];
  butterfly(values, 2048, sums);
#pragma unroll
  for (int x = 0; x < 32; x += 16) {
    const int at = block * 1024 + line * 32 + x;
    const uint4 words = *reinterpret_cast<const uint4*>(pred + at);
    *reinterpret_cast<uint4*>(out + at) =
        make_uint4(add_residuals(words.x, sums + x), add_residuals(words.y, sums + x + 4),
                   add_residuals(words.z, sums + x + 8), add_residuals(words.w, sums + x + 12));
  }
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  const int groups = (blocks + blocks_per_group - 1) / blocks_per_group;
  transform<<<groups, dim3(32, blocks_per_group)>>>(coeffs, pred, out, blocks);
}
