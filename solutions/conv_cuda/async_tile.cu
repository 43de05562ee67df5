// Beyond the course: asynchronous copies (cp.async) bring a tile into shared memory, and that feeds the tensor cores.
// tensor_cores.cu loads into registers. Their number limits how many bytes are in flight, and each byte is loaded
// twice, four bytes at a time. Here a block requests its whole tile at once, 16 bytes a copy, and one ldmatrix
// instruction (load_fragment) reads a row's pieces. tensor_cores.cu explains the banded matrix and the pieces.
#include "async_copy.h"
#include "conv.h"
#include "tensor_cores.h"

constexpr int warps = 2;  // in a block; their strips lie side by side
constexpr int rows = 16;
constexpr int strip = 256;
constexpr int body_cells = warps * strip / 16;  // 16-byte cells in a row of the tile; one more holds the halo
// A row is padded to a multiple of 128 bytes. Copies are faster when source and target are aligned alike.
constexpr int cells = body_cells + 8;

// One lane's fragments of the banded matrices. An mma leaves each lane two neighbouring columns of its result. The
// band's 16 columns are divided between two products so that a lane gets four neighbouring outputs, which it can store
// as one word: column n of product p is output 4(n / 2) + 2p + n % 2.
struct Band {
  unsigned words[5][2][2];  // indexed by [filter row][product][word of the fragment]

  __device__ Band(const Filter& filter, int lane) {
    // A lookup table of __byte_perm selectors. Hex digit d + 3, from the right, is for the source byte that lies d
    // bytes after an output, for d = -3…12. It is 1…5 for the tap that multiplies that byte, or 0 for none.
    constexpr unsigned long long taps = 0x5004003002001000;
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      const int output = lane / 8 * 4 + word / 2 * 2 + lane / 4 % 2;
      const unsigned digit = word % 2 * 16 + lane % 4 * 4 - output + 3;
      const unsigned selector = digit < 16 ? taps >> (4 * digit) : 0;
#pragma unroll
      for (int j = 0; j < 5; ++j) {
        const auto tap = [&](int i) { return static_cast<unsigned>(static_cast<std::uint8_t>(filter.weight[j][i])); };
        words[j][word / 2][word % 2] =
            __byte_perm(tap(0) << 8 | tap(1) << 16 | tap(2) << 24, tap(3) | tap(4) << 8, selector);
      }
    }
  }
};

// Stores the word's bytes, but no more than `room` of them.
__device__ void store_bytes(std::uint8_t* to, unsigned word, int room) {
  if (room >= 4) {
    *reinterpret_cast<unsigned*>(to) = word;
  } else {
    for (int byte = 0; byte < room; ++byte) to[byte] = word >> (8 * byte);
  }
}

// `store` gets a row, an offset from the lane's first byte, and four bytes of output.
template <class Store>
__device__ void convolve_strip(const uint4* cell, const Band& band, int shift, int count, Store store) {
  const int half = (1 << shift) >> 1;
  unsigned pieces[rows + 4][4];
#pragma unroll
  for (int y = 0; y < 4; ++y) warplab::load_fragment(pieces[y], cell + y * cells);
#pragma unroll
  for (int y = 0; y < rows; ++y) {
    if (y == count) return;
    warplab::load_fragment(pieces[y + 4], cell + (y + 4) * cells);
    int first[4] = {half, half, half, half};
    int second[4] = {half, half, half, half};
#pragma unroll
    for (int j = 0; j < 5; ++j) {
      warplab::multiply_add_bytes<std::uint8_t, std::int8_t>(first, pieces[y + j], band.words[j][0]);
      warplab::multiply_add_bytes<std::uint8_t, std::int8_t>(second, pieces[y + j], band.words[j][1]);
    }
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      store(y, 64 * i,
            warplab::clamp_to_bytes(first[i] >> shift, first[i + 1] >> shift, second[i] >> shift,
                                    second[i + 1] >> shift));
    }
  }
}

__global__ void __launch_bounds__(32 * warps)
    convolve(const std::uint8_t* __restrict__ src, int src_pitch, std::uint8_t* __restrict__ dst, int dst_pitch,
             int row_bytes, int height, Filter filter) {
  __shared__ __align__(128) uint4 tile[(rows + 4) * cells];
  const int lane = threadIdx.x;
  const int warp = threadIdx.y;
  const int top = blockIdx.y * rows;

  // Past the picture's edge the last row or cell is read again. That affects only outputs that are never stored.
  const auto start_cell = [&](int row, int cell) {
    const int x = min(static_cast<int>(blockIdx.x) * warps * strip + 16 * cell, src_pitch - 16);
    const int y = min(top + row, height + 3);
    warplab::start_copy(tile + row * cells + cell, reinterpret_cast<const uint4*>(src + y * src_pitch + x));
  };
  const int thread = 32 * warp + lane;
#pragma unroll
  for (int row = 0; row < rows + 4; row += 2) start_cell(row + thread / body_cells, thread % body_cells);
  if (thread < rows + 4) start_cell(thread, body_cells);
  warplab::end_batch();
  const Band band(filter, lane);
  warplab::wait_for_batches<0>();
  __syncthreads();

  const int left = (blockIdx.x * warps + warp) * strip;
  const uint4* const cell = tile + 16 * warp + lane % 16 + lane / 16;
  std::uint8_t* const out = dst + top * dst_pitch + left + 4 * lane;
  if (left + strip <= row_bytes && top + rows <= height) {
    convolve_strip(cell, band, filter.shift, rows,
                   [&](int y, int x, unsigned word) { *reinterpret_cast<unsigned*>(out + y * dst_pitch + x) = word; });
  } else if (left < row_bytes) {
    convolve_strip(cell, band, filter.shift, height - top, [&](int y, int x, unsigned word) {
      store_bytes(out + y * dst_pitch + x, word, row_bytes - left - 4 * lane - x);
    });
  }
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 grid((3 * width + warps * strip - 1) / (warps * strip), (height + rows - 1) / rows);
  convolve<<<grid, dim3(32, warps)>>>(src, src_pitch, dst, dst_pitch, 3 * width, height, filter);
}
