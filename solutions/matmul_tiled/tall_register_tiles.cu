// Beyond the course: async_ring.cu with register tiles of 16×8, which a thread goes through in zigzag order.
// With 8×8, one instruction in eight is not a multiply-add; now it is about one in twelve. In zigzag (serpentine) order
// each multiply-add shares a factor with the one before. That factor comes from the operand reuse cache, which saves a
// read of the register file.
#include "async_copy.h"
#include "matmul.h"

constexpr int tile = 128;  // a block computes tile × tile elements of c
constexpr int depth = 8;   // and walks along k this far at a time
constexpr int stages = 4;
constexpr int rows = 16;  // of a thread's register tile
constexpr int columns = 8;
constexpr int threads = tile * tile / (rows * columns);
constexpr int loaders = threads / depth;  // threads that share the copying of one line of a Panel

// An operand as the main kernel reads it: a transposed, or b. It has one line for each index along k, and is padded
// with zeros to whole tiles and steps.
struct Panel {
  const float* values;
  int pitch;
};

struct Stage {
  float4 a[depth][tile / 4];
  float4 b[depth][tile / 4];
};

constexpr int square = 64;

// A block moves one square of the matrix through shared memory, so that both its reads and its writes are coalesced.
template <bool transpose>
__global__ void pack(const float* __restrict__ matrix, int height, int width, float* __restrict__ panel, int pitch) {
  __shared__ float values[square][square + 1];
  const int top = square * (transpose ? blockIdx.x : blockIdx.y);
  const int left = square * (transpose ? blockIdx.y : blockIdx.x);
  const int x = threadIdx.x;
#pragma unroll
  for (int i = 0; i < square; i += 4) {
    const int y = i + threadIdx.y;
    values[y][x] = top + y < height && left + x < width ? matrix[(top + y) * width + left + x] : 0;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < square; i += 4) {
    const int y = i + threadIdx.y;
    panel[(square * blockIdx.y + y) * pitch + square * blockIdx.x + x] = transpose ? values[x][y] : values[y][x];
  }
}

// Reads a thread's values as float4s. A warp's lanes form a 4×8 grid over c, and neighbours in that grid read
// neighbouring float4s, which avoids bank conflicts. So a thread's own float4s lie `lanes` apart.
template <int lanes, int count>
__device__ __forceinline__ void read_groups(const float4* first, float (&values)[count]) {
#pragma unroll
  for (int i = 0; i < count; i += 4) {
    const float4 four = first[i / 4 * lanes];
    values[i] = four.x, values[i + 1] = four.y, values[i + 2] = four.z, values[i + 3] = four.w;
  }
}

__device__ __forceinline__ void add_products(float (&sums)[rows][columns], const float (&a)[rows],
                                             const float (&b)[columns]) {
#pragma unroll
  for (int y = 0; y < rows; ++y) {
#pragma unroll
    for (int i = 0; i < columns; ++i) {
      const int x = y % 2 == 0 ? columns - 1 - i : i;
      sums[y][x] += a[y] * b[x];
    }
  }
}

__global__ void __launch_bounds__(threads, 2) multiply(Panel a, Panel b, float* __restrict__ c, int m, int n, int k) {
  __shared__ Stage ring[stages];
  const int thread = threadIdx.x;
  const int lane = thread % 32;
  const int top = blockIdx.y * tile;
  const int left = blockIdx.x * tile;
  const int group_y = thread / 64 * rows + lane / 16 * 2 + lane % 2;
  const int group_x = thread / 32 % 2 * 16 + lane / 2 % 8;

  const int line = thread / loaders;
  const int loader = thread % loaders;
  const float4* from_a = reinterpret_cast<const float4*>(a.values + line * a.pitch + top) + loader;
  const float4* from_b = reinterpret_cast<const float4*>(b.values + line * b.pitch + left) + loader;
  // Past the end of k the last step is copied again, to stay in bounds. That copy is read, but never multiplied.
  const auto start_stage = [&](Stage& stage, int step) {
#pragma unroll
    for (int i = 0; i < tile / 4; i += loaders) {
      warplab::start_copy(&stage.a[line][loader + i], from_a + i);
      warplab::start_copy(&stage.b[line][loader + i], from_b + i);
    }
    warplab::end_batch();
    const int advance = step + depth < k ? depth / 4 : 0;
    from_a += advance * a.pitch;
    from_b += advance * b.pitch;
  };
  for (int stage = 0; stage < stages - 1; ++stage) start_stage(ring[stage], stage * depth);
  warplab::wait_for_batches<stages - 2>();
  __syncthreads();

  // The registers are double-buffered: while one column of a and row of b are multiplied, the next are being read.
  float sums[rows][columns] = {};
  float column_of_a[2][rows];
  float row_of_b[2][columns];
  read_groups<4>(&ring[0].a[0][group_y], column_of_a[0]);
  read_groups<8>(&ring[0].b[0][group_x], row_of_b[0]);
  int current = 0;
  int finished = stages - 1;
#pragma unroll 1
  for (int step = 0; step < k; step += depth) {
#pragma unroll
    for (int next = 1; next <= depth; ++next) {
      if (next == depth) {
        start_stage(ring[finished], step + (stages - 1) * depth);
        warplab::wait_for_batches<stages - 2>();
        __syncthreads();
        finished = current;
        current = current + 1 == stages ? 0 : current + 1;
      }
      read_groups<4>(&ring[current].a[next % depth][group_y], column_of_a[next % 2]);
      read_groups<8>(&ring[current].b[next % depth][group_x], row_of_b[next % 2]);
      add_products(sums, column_of_a[(next - 1) % 2], row_of_b[(next - 1) % 2]);
    }
  }
  warplab::wait_for_batches<0>();

  // The stores are scalar on purpose. A 16-byte store needs its four sums in consecutive registers, and that constraint
  // slows the loop above by more than the wider stores save.
#pragma unroll
  for (int y = 0; y < rows; ++y) {
#pragma unroll
    for (int x = 0; x < columns; ++x) {
      const int row = top + 4 * (group_y + y / 4 * 4) + y % 4;
      const int column = left + 4 * (group_x + x / 4 * 8) + x % 4;
      if (row < m && column < n) c[row * n + column] = sums[y][x];
    }
  }
}

// Allocating takes longer than the product, so the memory is kept from call to call, and only grows.
template <bool transpose>
Panel to_panel(const float* matrix, int height, int width) {
  static float* memory = nullptr;
  static std::size_t capacity = 0;
  const int pitch = ((transpose ? height : width) + tile - 1) / tile * tile;
  const dim3 grid(pitch / square, ((transpose ? width : height) + square - 1) / square);
  if (const std::size_t bytes = sizeof(float) * pitch * square * grid.y; bytes > capacity) {
    WARPLAB_CUDA_CHECK(cudaFree(memory));
    WARPLAB_CUDA_CHECK(cudaMalloc(&memory, bytes));
    capacity = bytes;
  }
  pack<transpose><<<grid, dim3(square, 4)>>>(matrix, height, width, memory, pitch);
  return {memory, pitch};
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  const Panel panel_a = to_panel<true>(a, m, k);
  const Panel panel_b = n % tile == 0 && k % depth == 0 ? Panel{b, n} : to_panel<false>(b, k, n);
  multiply<<<dim3(panel_b.pitch / tile, panel_a.pitch / tile), threads>>>(panel_a, panel_b, c, m, n, k);
}
