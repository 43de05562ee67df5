// Beyond the course: three FP16 products on the tensor cores (mma.sync) give an FP32 result.
// The FMA units are nearly saturated, and the tensor cores are about ten times as fast. They take FP16 values, with 11
// significant bits, but two of those hold 22 bits of a float: x ≈ high + low. Then a·b ≈ high·high + high·low +
// low·high, and what is left out is under 2⁻²¹ of each term. Tiles arrive through a cp.async pipeline, as in
// async_ring.cu, and ldmatrix (load_fragment) moves them into each lane's registers.
//
// FP16 has a small range, so each row of a and each column of b is first scaled to bring its largest value near the top
// of that range. A value under 2⁻¹⁷ of the largest keeps fewer bits, and an infinity turns its whole row or column of c
// into NaN.
#include <algorithm>

#include "async_copy.h"
#include "matmul.h"
#include "tensor_cores.h"

constexpr int tile = 128;  // a block computes tile × tile elements of c, a quarter of them in each warp
constexpr int threads = 128;
constexpr int stages = 3;
constexpr int split_threads = 1024;
constexpr int split_rows = 4;      // rows of a that one block splits
constexpr int split_columns = 32;  // columns of b that one block splits

// An operand after splitting. A "line" runs along k: it is a row of a, or a column of b. A "cell" is 16 bytes: eight
// FP16 values of one line. Each step of 16 along k takes four rows of cells. Zeros pad the last step and the last tile.
//
//                         line 0   line 1   …
//   high, k = 0…7          cell     cell
//   high, k = 8…15         cell     cell
//   low,  k = 0…7          cell     cell
//   low,  k = 8…15         cell     cell
//   high, k = 16…23        …
struct Split {
  uint4* cells;
  float* unscale;  // for each line, the factor that undoes its scaling
  int lines;
  int steps;
};

template <bool by_rows>
__device__ void load_eight(const float* __restrict__ matrix, int lines, int k, int line, int first,
                           float (&values)[8]) {
  if (by_rows && k % 4 == 0 && line < lines && first + 8 <= k) {
    for (int i = 0; i < 8; i += 4) {
      const float4 four = *reinterpret_cast<const float4*>(matrix + line * k + first + i);
      values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
    }
    return;
  }
  for (int i = 0; i < 8; ++i) {
    const int at = first + i;
    values[i] = line < lines && at < k ? matrix[by_rows ? line * k + at : at * lines + line] : 0;
  }
}

// Rounds two floats to FP16 and returns them packed in a word. Each float is replaced by its rounding error, so a first
// call returns the high parts, and a second the low parts.
__device__ unsigned take_halves(float* two) {
  const __half first = __float2half_rn(two[0]);
  const __half second = __float2half_rn(two[1]);
  two[0] -= __half2float(first);
  two[1] -= __half2float(second);
  return __half_as_ushort(first) | static_cast<unsigned>(__half_as_ushort(second)) << 16;
}

// A block reads a few whole lines twice: to find the largest magnitude of each, and then to scale and split them. The
// second pass goes backwards, because the values that were read last are the likeliest to be in the cache.
template <bool by_rows, int lines_per_block>
__global__ void __launch_bounds__(split_threads) split(const float* __restrict__ matrix, int lines, int k, Split out) {
  __shared__ unsigned largest[lines_per_block];
  constexpr int stride = split_threads / lines_per_block;
  const int line = blockIdx.x * lines_per_block + threadIdx.x;
  if (threadIdx.y == 0) largest[threadIdx.x] = 15 << 23;  // a smaller exponent would overflow the scale
  __syncthreads();

  float values[8];
  float own_largest = 0;
  int cell = threadIdx.y;
#pragma unroll 2
  for (; cell < 2 * out.steps; cell += stride) {
    load_eight<by_rows>(matrix, lines, k, line, 8 * cell, values);
    for (const float value : values) own_largest = fmaxf(own_largest, fabsf(value));
  }
  atomicMax(&largest[threadIdx.x], __float_as_uint(own_largest));
  __syncthreads();

  const unsigned exponent = largest[threadIdx.x] >> 23;
  const float scale = __uint_as_float((254 + 14 - exponent) << 23);
  if (threadIdx.y == 0) out.unscale[line] = 1 / scale;
#pragma unroll 2
  for (cell -= stride; cell >= 0; cell -= stride) {
    load_eight<by_rows>(matrix, lines, k, line, 8 * cell, values);
    for (float& value : values) value *= scale;
    for (int part = 0; part < 2; ++part) {
      out.cells[(cell / 2 * 4 + 2 * part + cell % 2) * out.lines + line] =
          make_uint4(take_halves(values), take_halves(values + 2), take_halves(values + 4), take_halves(values + 6));
    }
  }
}

struct Product {
  Split a;
  Split b;
  float* c;
  int m;
  int n;

  // Stores two neighbouring sums of a row, the first in an even column.
  __device__ void store(int row, int column, float first, float second) const {
    if (row >= m || column >= n) return;
    const float2 unscale = __ldg(reinterpret_cast<const float2*>(b.unscale + column));
    const float row_unscale = __ldg(a.unscale + row);
    const float2 two = make_float2(first * (row_unscale * unscale.x), second * (row_unscale * unscale.y));
    if (n % 2 == 0) {
      *reinterpret_cast<float2*>(c + row * n + column) = two;
    } else {
      c[row * n + column] = two.x;
      if (column + 1 < n) c[row * n + column + 1] = two.y;
    }
  }
};

struct Step {
  uint4 a[4][tile];
  uint4 b[4][tile];
};

// Does one step along k for a warp's 64×64 elements, which start at row `top` and column `left` of the tile.
__device__ __forceinline__ void multiply_step(const Step& step, int top, int left, float (&sums)[4][8][4]) {
  const int lane = threadIdx.x % 32;
  unsigned a[2][4][4];  // high and low
  unsigned b[2][8][2];
#pragma unroll
  for (int part = 0; part < 2; ++part) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      unsigned two[4];
      warplab::load_fragment(a[part][i], &step.a[2 * part + lane / 16][top + 16 * i + lane % 16]);
      warplab::load_fragment(two, &step.b[2 * part + lane / 8 % 2][left + 16 * i + lane / 16 * 8 + lane % 8]);
      for (int word = 0; word < 4; ++word) b[part][2 * i + word / 2][word % 2] = two[word];
    }
  }
#pragma unroll
  for (int product = 0; product < 3; ++product) {
#pragma unroll
    for (int i = 0; i < 32; ++i)
      warplab::multiply_add_halves(sums[i / 8][i % 8], a[product % 2][i / 8], b[product / 2][i % 8]);
  }
}

__global__ void __launch_bounds__(threads, 2) multiply(Product product) {
  __shared__ Step ring[stages];
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int warp_top = threadIdx.x / 64 * 64;
  const int warp_left = threadIdx.x / 32 % 2 * 64;
  const bool needed = top + warp_top < product.m && left + warp_left < product.n;
  const auto start_step = [&](int step) {
    for (int row = 0; row < 4 && step < product.a.steps; ++row) {
      Step& to = ring[step % stages];
      warplab::start_copy(&to.a[row][threadIdx.x],
                          product.a.cells + (4 * step + row) * product.a.lines + top + threadIdx.x);
      warplab::start_copy(&to.b[row][threadIdx.x],
                          product.b.cells + (4 * step + row) * product.b.lines + left + threadIdx.x);
    }
    warplab::end_batch();
  };

  float sums[4][8][4] = {};
  for (int step = 0; step < stages - 1; ++step) start_step(step);
  for (int step = 0; step < product.a.steps; ++step) {
    warplab::wait_for_batches<stages - 2>();
    __syncthreads();
    start_step(step + stages - 1);
    if (needed) multiply_step(ring[step % stages], warp_top, warp_left, sums);
  }

  const int row = top + warp_top + threadIdx.x % 32 / 4;
  const int column = left + warp_left + threadIdx.x % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const float(&four)[4] = sums[i / 8][i % 8];
    product.store(row + i / 8 * 16, column + i % 8 * 8, four[0], four[1]);
    product.store(row + i / 8 * 16 + 8, column + i % 8 * 8, four[2], four[3]);
  }
}

// Allocating takes longer than the product, so the memory is kept from call to call, and only grows.
template <bool by_rows>
Split split_lines(const float* matrix, int lines, int k) {
  static uint4* memory = nullptr;
  static std::size_t capacity = 0;
  Split out{nullptr, nullptr, (lines + tile - 1) / tile * tile, (k + 15) / 16};
  const std::size_t cells = std::size_t{4} * out.steps * out.lines;
  if (cells + out.lines > capacity) {
    capacity = cells + out.lines;
    WARPLAB_CUDA_CHECK(cudaFree(memory));
    WARPLAB_CUDA_CHECK(cudaMalloc(&memory, capacity * sizeof(uint4)));
  }
  out.cells = memory;
  out.unscale = reinterpret_cast<float*>(memory + cells);
  constexpr int per_block = by_rows ? split_rows : split_columns;
  split<by_rows, per_block>
      <<<out.lines / per_block, dim3(per_block, split_threads / per_block)>>>(matrix, lines, k, out);
  return out;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const Product product{split_lines<true>(a, m, k), split_lines<false>(b, n, k), c, m, n};
  multiply<<<dim3(product.b.lines / tile, product.a.lines / tile), threads>>>(product);
}
