// Beyond the course: three FP16 products on the tensor cores (mma.sync), fed straight from global memory.
// Register tiling still waits for the L1 cache: a warp's threads load the same values over and over. In a tensor-core
// product each lane holds a different part of each operand, called its fragment. A first pass splits each float into
// two FP16 values, as ../matmul_tiled/split_halves.cu explains, and stores them in fragment order, so that the main
// kernel's loads are coalesced.
#include "matmul.h"
#include "tensor_cores.h"

constexpr int groups_down = 2;  // a warp computes this many groups of 16 rows
constexpr int groups_across = 2;
constexpr int warps_down = 2;
constexpr int warps_across = 2;
constexpr int ahead = 4;     // prefetch depth: steps along k that are being loaded at once
constexpr int padding = 32;  // the counts of rows and columns are rounded up to a multiple of this
static_assert(padding % (16 * groups_down) == 0 && padding % (16 * groups_across) == 0);
constexpr int split_warps = 8;

// One operand of the product. A "line" runs along k: it is a row of a, or a column of b. The operand is cut into groups
// of 16 lines, and into steps of 16 along k.
struct Operand {
  const float* values;
  int lines;
  int line_stride;
  int k_stride;
  unsigned* largest;  // the bits of each line's largest magnitude
  uint4* fragments;   // indexed by [group][step][high or low part][lane]

  __device__ float at(int line, int index, int k) const {
    return line < lines && index < k ? values[line * line_stride + index * k_stride] : 0;
  }
  // The exponent of the power of two that brings the line's largest value near the top of FP16's range.
  __device__ int exponent(int line) const { return 127 + 14 - max(static_cast<int>(largest[line] >> 23), 15); }
};

__device__ float power_of_two(int exponent) { return __int_as_float((127 + exponent) << 23); }

// A warp takes one step of one group. A lane has four values of line lane / 4, and four of line lane / 4 + 8.
// The first launch finds each line's largest magnitude. The second scales the values and splits them.
template <bool splitting>
__global__ void prepare(Operand a, Operand b, int k, int steps) {
  Operand operand = a;
  if (blockIdx.z == 1) operand = b;
  const int lane = threadIdx.x;
  const int step = blockIdx.y * split_warps + threadIdx.y;
  if (step >= steps) return;
  float values[2][4];
  for (int i = 0; i < 8; ++i)
    values[i / 4][i % 4] = operand.at(16 * blockIdx.x + i / 4 * 8 + lane / 4, 16 * step + lane % 4 * 4 + i % 4, k);
  unsigned words[2][2][2] = {};  // indexed by [high or low part][line][pair of values]
  for (int half = 0; half < 2; ++half) {
    const int line = 16 * blockIdx.x + 8 * half + lane / 4;
    if constexpr (splitting) {
      const float scale = power_of_two(operand.exponent(line));
      for (int i = 0; i < 4; ++i) {
        const __half high = __float2half_rn(values[half][i] * scale);
        const __half low = __float2half_rn(values[half][i] * scale - __half2float(high));
        words[0][half][i / 2] |= static_cast<unsigned>(__half_as_ushort(high)) << (i % 2 * 16);
        words[1][half][i / 2] |= static_cast<unsigned>(__half_as_ushort(low)) << (i % 2 * 16);
      }
    } else {
      float largest = 0;
      for (const float value : values[half]) largest = fmaxf(largest, fabsf(value));
      for (int other = 1; other < 4; other *= 2) largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, other));
      if (lane % 4 == 0) atomicMax(operand.largest + line, __float_as_uint(largest));
    }
  }
  for (int part = 0; part < 2 && splitting; ++part) {
    const unsigned(&w)[2][2] = words[part];
    operand.fragments[((blockIdx.x * steps + step) * 2 + part) * 32 + lane] =
        blockIdx.z == 0 ? make_uint4(w[0][0], w[1][0], w[0][1], w[1][1])
                        : make_uint4(w[0][0], w[0][1], w[1][0], w[1][1]);
  }
}

struct Fragments {
  uint4 a[groups_down][2];
  uint4 b[groups_across][2];
};

__device__ __forceinline__ void add_products(float (&sums)[groups_down][2 * groups_across][4], const Fragments& step) {
#pragma unroll
  for (int product = 0; product < 3; ++product) {
#pragma unroll
    for (int i = 0; i < groups_down * groups_across; ++i) {
      const int y = i / groups_across;
      const int x = i % groups_across;
      const uint4 a = step.a[y][product % 2];
      const uint4 b = step.b[x][product / 2];
      warplab::multiply_add_halves(sums[y][2 * x], {a.x, a.y, a.z, a.w}, {b.x, b.y});
      warplab::multiply_add_halves(sums[y][2 * x + 1], {a.x, a.y, a.z, a.w}, {b.z, b.w});
    }
  }
}

__global__ void __launch_bounds__(32 * warps_down * warps_across)
    multiply(Operand a, Operand b, float* __restrict__ c, int steps) {
  const int lane = threadIdx.x;
  const int top = (blockIdx.y * warps_down + threadIdx.z) * groups_down;
  const int left = (blockIdx.x * warps_across + threadIdx.y) * groups_across;
  if (16 * top >= a.lines || 16 * left >= b.lines) return;
  const auto load = [&](Fragments& to, int step) {
    const int at = min(step, steps - 1) * 64 + lane;
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      for (int y = 0; y < groups_down; ++y)
        to.a[y][part] = __ldg(a.fragments + (top + y) * steps * 64 + at + 32 * part);
      for (int x = 0; x < groups_across; ++x)
        to.b[x][part] = __ldg(b.fragments + (left + x) * steps * 64 + at + 32 * part);
    }
  };

  float sums[groups_down][2 * groups_across][4] = {};
  Fragments ring[ahead];
#pragma unroll
  for (int i = 0; i < ahead; ++i) load(ring[i], i);
  for (int step = 0; step < steps; step += ahead) {
#pragma unroll
    for (int i = 0; i < ahead; ++i) {
      if (step + i < steps) add_products(sums, ring[i]);
      load(ring[i], step + i + ahead);
    }
  }

#pragma unroll
  for (int y = 0; y < 2 * groups_down; ++y) {
#pragma unroll
    for (int x = 0; x < 4 * groups_across; ++x) {
      const int row = 16 * top + 8 * y + lane / 4;
      const int column = 16 * left + x / 2 * 8 + lane % 4 * 2 + x % 2;
      const float unscale = power_of_two(-a.exponent(row)) * power_of_two(-b.exponent(column));
      if (row < a.lines && column < b.lines)
        c[row * b.lines + column] = sums[y / 2][x / 2][y % 2 * 2 + x % 2] * unscale;
    }
  }
}

int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  // Allocating takes longer than the product, so the memory is kept from call to call, and only grows.
  static uint4* memory = nullptr;
  static std::size_t capacity = 0;
  const int lines = divide_up(max(m, n), padding) * padding;
  const int steps = divide_up(k, 16);
  const std::size_t fragments = std::size_t{4} * lines * steps;
  if (2 * fragments + lines > capacity) {
    capacity = 2 * fragments + lines;
    WARPLAB_CUDA_CHECK(cudaFree(memory));
    WARPLAB_CUDA_CHECK(cudaMalloc(&memory, capacity * sizeof(uint4)));
  }
  auto* const largest = reinterpret_cast<unsigned*>(memory + 2 * fragments);
  const Operand rows{a, m, k, 1, largest, memory};
  const Operand columns{b, n, 1, n, largest + lines, memory + fragments};

  WARPLAB_CUDA_CHECK(cudaMemsetAsync(largest, 0, 2 * sizeof(unsigned) * lines));
  const dim3 pieces(lines / 16, divide_up(steps, split_warps), 2);
  prepare<false><<<pieces, dim3(32, split_warps)>>>(rows, columns, k, steps);
  prepare<true><<<pieces, dim3(32, split_warps)>>>(rows, columns, k, steps);
  const dim3 grid(divide_up(n, 16 * groups_across * warps_across), divide_up(m, 16 * groups_down * warps_down));
  multiply<<<grid, dim3(32, warps_across, warps_down)>>>(rows, columns, c, steps);
}
