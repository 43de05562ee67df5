// Beyond the course: the three FP16 products run on Hopper's warpgroup instruction, wgmma, written in inline PTX.
// A warp's mma.sync reaches about 60% of the peak of an H100's tensor cores, and its operands must pass through
// registers. With wgmma, a warpgroup of four warps starts a 64×256×16 product that reads shared memory directly.
//
// The kernel uses warp specialisation. One producer thread has the Tensor Memory Accelerator (TMA) fill a ring buffer
// of stages, and two consumer warpgroups multiply. Each stage has two mbarriers, which are barriers in shared memory:
// `full` tells the consumers that its data has arrived, and `free` tells the producer that it may be refilled.
//
//   producer, feed() ── full ──▶ consumers, compute() ── free ──▶ producer
//
// Splitting is bound by memory, and multiplying by the tensor cores, so the two can overlap. Only the lines that the
// first tiles need are split ahead. While those tiles are multiplied, three spare warps of each block split the rest.
//
// split_halves.cu explains the splitting. GPUs without wgmma run its product, which stands before `namespace hopper`.
#include <algorithm>

#include "async_copy.h"
#include "matmul.h"
#include "tensor_cores.h"

constexpr int tile = 128;  // a block computes tile × tile elements of c, a quarter of them in each warp
constexpr int threads = 128;
constexpr int stages = 3;
constexpr int split_threads = 512;
constexpr int split_rows = 4;     // rows of a that one block splits
constexpr int split_columns = 8;  // columns of b that one block splits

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
  const float* matrix;  // before splitting, with its own sizes
  int matrix_lines;
  int k;
};

// Loads the values of `batch` cells of a line, which lie `stride` cells apart.
template <bool by_rows, int batch>
__device__ __forceinline__ void load_cells(const Split& from, int line, int cell, int stride,
                                           float (&values)[batch][8]) {
  const auto index = [&](int at) { return by_rows ? line * from.k + at : at * from.matrix_lines + line; };
  // Without a bound to check, all the loads are in flight together.
  if (line < from.matrix_lines && 8 * (cell + (batch - 1) * stride + 1) <= from.k && from.k % 4 == 0) {
#pragma unroll
    for (int i = 0; i < 8 * batch; i += 4) {
      float* const to = &values[i / 8][i % 8];
      const int first = 8 * (cell + i / 8 * stride) + i % 8;
      if (by_rows) {
        const float4 four = __ldg(reinterpret_cast<const float4*>(from.matrix + index(first)));
        to[0] = four.x, to[1] = four.y, to[2] = four.z, to[3] = four.w;
      } else {
        for (int j = 0; j < 4; ++j) to[j] = __ldg(from.matrix + index(first + j));
      }
    }
    return;
  }
#pragma unroll
  for (int i = 0; i < 8 * batch; ++i) {
    const int at = 8 * (cell + i / 8 * stride) + i % 8;
    values[i / 8][i % 8] = line < from.matrix_lines && at < from.k ? __ldg(from.matrix + index(at)) : 0;
  }
}

// Rounds two floats to FP16 and returns them packed in a word. Each float is replaced by its rounding error, so a first
// call returns the high parts, and a second the low parts.
__device__ unsigned take_halves(float* two) {
  const __half2 both = __floats2half2_rn(two[0], two[1]);
  two[0] -= __low2float(both);
  two[1] -= __high2float(both);
  return __half_as_ushort(__low2half(both)) | static_cast<unsigned>(__half_as_ushort(__high2half(both))) << 16;
}

// A named barrier: unlike __syncthreads, it waits for only so many of the block's threads.
template <int team>
__device__ void sync_team() {
  asm volatile("bar.sync 1, %0;" ::"n"(team) : "memory");
}

// A team of threads reads a few whole lines to find the largest magnitude of each, and then scales and splits them.
// That second pass goes backwards: the last batch is still in registers, and the one before is likely in the cache.
template <bool by_rows, int lines, int team, int batch>
__device__ __forceinline__ void split(const Split& out, int first_line, int member) {
  __shared__ unsigned largest[lines];
  constexpr int stride = team / lines;
  const int line = first_line + member % lines;
  if (member < lines) largest[member] = 15 << 23;  // a smaller exponent would overflow the scale
  sync_team<team>();

  float values[batch][8];
  float own_largest = 0;
  int first = member / lines;
  for (;; first += batch * stride) {
    load_cells<by_rows>(out, line, first, stride, values);
#pragma unroll
    for (int i = 0; i < 8 * batch; ++i) own_largest = fmaxf(own_largest, fabsf(values[i / 8][i % 8]));
    if (first + batch * stride >= 2 * out.steps) break;
  }
  atomicMax(&largest[member % lines], __float_as_uint(own_largest));
  sync_team<team>();
  const unsigned exponent = largest[member % lines] >> 23;
  sync_team<team>();  // the team's next call clears it

  const float scale = __uint_as_float((254 + 14 - exponent) << 23);
  if (member < lines) out.unscale[line] = 1 / scale;
  while (true) {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int cell = first + i * stride;
      if (cell >= 2 * out.steps) break;
      float(&eight)[8] = values[i];
      for (float& value : eight) value *= scale;
      for (int part = 0; part < 2; ++part) {
        out.cells[(cell / 2 * 4 + 2 * part + cell % 2) * out.lines + line] =
            make_uint4(take_halves(eight), take_halves(eight + 2), take_halves(eight + 4), take_halves(eight + 6));
      }
    }
    first -= batch * stride;
    if (first < 0) return;
    load_cells<by_rows>(out, line, first, stride, values);
  }
}

// The first blocks split so many columns of b, and the others the rows of a.
__global__ void __launch_bounds__(split_threads, 2) split_both(Split a, Split b, int columns) {
  const int for_b = columns / split_columns;
  if (blockIdx.x < for_b) {
    split<false, split_columns, split_threads, 4>(b, blockIdx.x * split_columns, threadIdx.x);
  } else {
    split<true, split_rows, split_threads, 4>(a, (blockIdx.x - for_b) * split_rows, threadIdx.x);
  }
}

void split_ahead(const Split& a, const Split& b, int rows, int columns) {
  split_both<<<rows / split_rows + columns / split_columns, split_threads>>>(a, b, columns);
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

// What follows needs sm_90a, for which the grader compiles on an H100 or H200.
namespace hopper {

constexpr int tile_rows = 128;  // 64 for each of two warpgroups
constexpr int tile_columns = 256;
constexpr int steps_per_stage = 2;
constexpr int ring_stages = 4;
constexpr int producer = 2 * 128;  // the first thread after the consumers
constexpr int splitters = 3 * 32;
constexpr int all_threads = producer + 32 + splitters;

// Thread block swizzling: tiles that run at the same time lie in a band this many tiles high, so that they find each
// other's rows of a and columns of b in the L2 cache.
constexpr int band = 16;

// One launch multiplies a range of tiles, and splits the lines that are still left.
struct Share {
  int first_tile;
  int end_tile;
  int rows_done;
  int columns_done;
};

struct Stage {
  uint4 a[4 * steps_per_stage][tile_rows];
  uint4 b[4 * steps_per_stage][tile_columns];
};

struct Ring {
  Stage stages[ring_stages];
  std::uint64_t full[ring_stages];  // mbarriers: the stage's copies have arrived
  std::uint64_t free[ring_stages];  // mbarriers: all eight consumer warps have read the stage
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
__device__ bool compiled = true;

__device__ unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// Waits until the mbarrier has completed the given phase. The hardware tells phases apart only by their parity.
__device__ void wait(std::uint64_t* barrier, int phase) {
  for (int done = 0; done == 0;) {
    asm volatile("{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p;}"
                 : "=r"(done)
                 : "r"(address(barrier)), "r"(phase & 1)
                 : "memory");
  }
}

// Arrives at the mbarrier once for the whole warp, from lane 0.
__device__ void arrive(std::uint64_t* barrier) {
  if (threadIdx.x % 32 == 0)
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address(barrier)) : "memory");
}

// Starts a TMA copy from global to shared memory, which reports its bytes to the mbarrier when they have arrived.
__device__ void start_bulk_copy(uint4* to, const uint4* from, int cells, std::uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(address(to)),
      "l"(from), "r"(16 * cells), "r"(address(barrier))
      : "memory");
}

// Builds the matrix descriptor that tells wgmma where an operand lies in shared memory. Its fields count 16-byte cells:
//
//   bits  0…13   the start address
//   bits 16…29   the leading dimension byte offset: the distance to the next cell along k
//   bits 32…45   the stride dimension byte offset: the distance to the next eight lines
__device__ std::uint64_t describe(const uint4* first, int lines) {
  return address(first) % (1 << 18) / 16 | lines << 16 | std::uint64_t{8} << 32;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48), SIXTEEN(64), SIXTEEN(80), SIXTEEN(96), SIXTEEN(112)
#define TEN(n) "%" #n "0, %" #n "1, %" #n "2, %" #n "3, %" #n "4, %" #n "5, %" #n "6, %" #n "7, %" #n "8, %" #n "9, "

// Starts sums[64×256] += a[64×16] · b[16×256]. Each warp has 16 rows, as 32 fragments of 16×8.
__device__ __forceinline__ void start_product(float (&sums)[128], const uint4* a, const uint4* b) {
  // clang-format off
  asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {"
               TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
               "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129, 1, 1, 1, 0, 0;"
               : SUMS : "l"(describe(a, tile_rows)), "l"(describe(b, tile_columns)) : "memory");
  // clang-format on
}

// The kernel is persistent: a block computes many tiles. Calls `work` with the top row and left column of each.
template <class Work>
__device__ __forceinline__ void for_own_tiles(const Product& product, const Share& share, Work work) {
  const int down = product.a.lines / tile_rows;
  const int across = product.b.lines / tile_columns;
  for (int index = share.first_tile + blockIdx.x; index < share.end_tile; index += gridDim.x) {
    const int first = index / (band * across) * band;
    const int height = min(band, down - first);
    const int within = index - first * across;
    work((first + within % height) * tile_rows, within / height * tile_columns);
  }
}

// The producer: waits until a stage is free, and starts the copies that fill it.
__device__ void feed(Ring& ring, const Product& product, const Share& share) {
  int turn = 0;
  for_own_tiles(product, share, [&](int top, int left) {
    for (int first = 0; first < 4 * product.a.steps; first += 4 * steps_per_stage, ++turn) {
      Stage& stage = ring.stages[turn % ring_stages];
      std::uint64_t* const full = &ring.full[turn % ring_stages];
      wait(&ring.free[turn % ring_stages], turn / ring_stages - 1);
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(full)), "n"(sizeof(Stage))
                   : "memory");
      for (int row = 0; row < 4 * steps_per_stage; ++row) {
        start_bulk_copy(stage.a[row], product.a.cells + (first + row) * product.a.lines + top, tile_rows, full);
        start_bulk_copy(stage.b[row], product.b.cells + (first + row) * product.b.lines + left, tile_columns, full);
      }
    }
  });
}

__device__ __forceinline__ void store_tile(const Product& product, int top, int left, const float (&sums)[128]) {
  const int row = top + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
  const int column = left + threadIdx.x % 4 * 2;
  if (product.n % 2 != 0 || top + tile_rows > product.m || left + tile_columns > product.n) {
#pragma unroll
    for (int i = 0; i < 64; ++i) product.store(row + i % 2 * 8, column + i / 2 * 8, sums[2 * i], sums[2 * i + 1]);
    return;
  }
  // The tensor cores are idle now. With no bounds to check, the loads of the scales need not wait for each other.
  const float row_unscale[2] = {__ldg(product.a.unscale + row), __ldg(product.a.unscale + row + 8)};
  float* const corner = product.c + row * product.n + column;
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const float2 unscale = __ldg(reinterpret_cast<const float2*>(product.b.unscale + column + 8 * i));
    for (int half = 0; half < 2; ++half) {
      *reinterpret_cast<float2*>(corner + 8 * half * product.n + 8 * i) =
          make_float2(sums[4 * i + 2 * half] * (row_unscale[half] * unscale.x),
                      sums[4 * i + 2 * half + 1] * (row_unscale[half] * unscale.y));
    }
  }
}

// The consumers: wait until a stage is full, multiply it, and release it.
__device__ __forceinline__ void compute(Ring& ring, const Product& product, const Share& share) {
  int turn = 0;
  for_own_tiles(product, share, [&](int top, int left) {
    const int own_top = threadIdx.x / 128 * 64;
    float sums[128] = {};
    for (int step = 0; step < product.a.steps; step += steps_per_stage, ++turn) {
      const Stage& stage = ring.stages[turn % ring_stages];
      wait(&ring.full[turn % ring_stages], turn / ring_stages);
      asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
      for (int high = 0; high < 4 * steps_per_stage; high += 4) {
        start_product(sums, stage.a[high] + own_top, stage.b[high]);
        start_product(sums, stage.a[high + 2] + own_top, stage.b[high]);
        start_product(sums, stage.a[high] + own_top, stage.b[high + 2]);
      }
      // This stage's products stay in flight. wait_group 1 waits for the previous stage's, so that stage can be freed.
      asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 1;" ::: "memory");
      if (step > 0) arrive(&ring.free[(turn - 1) % ring_stages]);
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
    arrive(&ring.free[(turn - 1) % ring_stages]);
    store_tile(product, top, left, sums);
  });
}

// The splitters. They are few, so each loads a large batch at once.
__device__ __forceinline__ void split_the_rest(const Product& product, const Share& share, int member) {
  constexpr int rows = 4;
  constexpr int columns = 16;
  for (int line = share.columns_done + blockIdx.x * columns; line < product.b.lines; line += gridDim.x * columns)
    split<false, columns, splitters, 8>(product.b, line, member);
  // The last blocks may have had no columns, so they come first.
  for (int line = share.rows_done + (gridDim.x - 1 - blockIdx.x) * rows; line < product.a.lines;
       line += gridDim.x * rows)
    split<true, rows, splitters, 8>(product.a, line, member);
}

__global__ void __launch_bounds__(all_threads, 1) multiply(Product product, Share share) {
  extern __shared__ __align__(128) Ring rings[];
  Ring& ring = rings[0];
  if (threadIdx.x < ring_stages) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(address(&ring.full[threadIdx.x])));
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 8;" ::"r"(address(&ring.free[threadIdx.x])));
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
  __syncthreads();
  if (threadIdx.x < producer) {
    compute(ring, product, share);
  } else if (threadIdx.x == producer) {
    feed(ring, product, share);
  } else if (threadIdx.x >= producer + 32) {
    split_the_rest(product, share, threadIdx.x - (producer + 32));
  }
}
#else
__device__ bool compiled = false;

__global__ void multiply(Product /*product*/, Share /*share*/) {}
#endif

// Returns the number of blocks to launch: one for each multiprocessor, or 0 if wgmma was not compiled for this GPU.
int prepare() {
  bool usable = false;
  WARPLAB_CUDA_CHECK(cudaMemcpyFromSymbol(&usable, compiled, sizeof usable));
  if (!usable) return 0;
  WARPLAB_CUDA_CHECK(cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Ring)));
  int multiprocessors = 0;
  WARPLAB_CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  return multiprocessors;
}

// The first launch gives each block at most one tile, from the corner of the first band.
void launch(const Product& product, int blocks) {
  const int down = product.a.lines / tile_rows;
  const int across = product.b.lines / tile_columns;
  const int height = std::min(band, down);
  const int width = std::clamp(blocks / height, 1, across);
  const Share first{0, height * width, height * tile_rows, width * tile_columns};
  const Share rest{first.end_tile, down * across, product.a.lines, product.b.lines};
  split_ahead(product.a, product.b, first.rows_done, first.columns_done);
  multiply<<<blocks, all_threads, sizeof(Ring)>>>(product, first);
  if (rest.first_tile < rest.end_tile) multiply<<<blocks, all_threads, sizeof(Ring)>>>(product, rest);
}

}  // namespace hopper

int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

// Allocating takes longer than the product, so the memory is kept from call to call, and only grows.
template <bool by_rows>
Split room_for(const float* matrix, int lines, int k, int line_multiple, int step_multiple) {
  static uint4* memory = nullptr;
  static std::size_t capacity = 0;
  Split out{nullptr, nullptr, round_up(lines, line_multiple), round_up(k, 16 * step_multiple) / 16, matrix, lines, k};
  const std::size_t cells = std::size_t{4} * out.steps * out.lines;
  if (cells + out.lines > capacity) {
    capacity = cells + out.lines;
    WARPLAB_CUDA_CHECK(cudaFree(memory));
    WARPLAB_CUDA_CHECK(cudaMalloc(&memory, capacity * sizeof(uint4)));
  }
  out.cells = memory;
  out.unscale = reinterpret_cast<float*>(memory + cells);
  return out;
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  static const int hopper_blocks = hopper::prepare();
  const int steps = hopper_blocks > 0 ? hopper::steps_per_stage : 1;
  const Product product{room_for<true>(a, m, k, tile, steps),
                        room_for<false>(b, n, k, hopper_blocks > 0 ? hopper::tile_columns : tile, steps), c, m, n};
  if (hopper_blocks > 0) return hopper::launch(product, hopper_blocks);
  split_ahead(product.a, product.b, product.a.lines, product.b.lines);
  multiply<<<dim3(product.b.lines / tile, product.a.lines / tile), threads>>>(product);
}
