// Reference: register tiling and __dp4a. Each thread computes 4 bytes of 8 rows, four taps an instruction.
// With one pixel a thread, every multiply needs its own read of shared memory. __dp4a is the dot product of two words
// of four bytes, so here a word of the tile holds one byte column of four rows. Two such words cover the taps of four
// output rows:
//
//   source row     0  1  2  3  |  4  5  6  7
//   output row 0   w0 w1 w2 w3 |  w4 .  .  .
//   output row 1   .  w0 w1 w2 |  w3 w4 .  .
//   output row 2   .  .  w0 w1 |  w2 w3 w4 .
//   output row 3   .  .  .  w0 |  w1 w2 w3 w4
#include "conv.h"

constexpr int threads_x = 64;
constexpr int threads_y = 4;
constexpr int bands_per_thread = 2;  // a band is four rows
constexpr int tile_bytes = 4 * threads_x;
constexpr int tile_bands = threads_y * bands_per_thread;
constexpr int tile_quads = threads_x + 3;  // groups of four byte columns; the 3 extra are the 12-byte halo

struct PackedFilter {
  int weights[4][5][2];  // indexed by [output row][filter column][upper or lower word]
  int start;
  int shift;
};

// Transposes 4×4 bytes, so that each word holds a column. 128 is subtracted from each byte, to make it signed like the
// weights, as __dp4a requires.
__device__ int4 to_columns(const unsigned (&rows)[4]) {
  constexpr unsigned minus_128 = 0x80808080;
  const unsigned upper_left = __byte_perm(rows[0], rows[1], 0x5140) ^ minus_128;
  const unsigned lower_left = __byte_perm(rows[2], rows[3], 0x5140) ^ minus_128;
  const unsigned upper_right = __byte_perm(rows[0], rows[1], 0x7362) ^ minus_128;
  const unsigned lower_right = __byte_perm(rows[2], rows[3], 0x7362) ^ minus_128;
  return make_int4(__byte_perm(upper_left, lower_left, 0x5410), __byte_perm(upper_left, lower_left, 0x7632),
                   __byte_perm(upper_right, lower_right, 0x5410), __byte_perm(upper_right, lower_right, 0x7632));
}

__device__ void read_columns(const int4* quads, int (&columns)[16]) {
#pragma unroll
  for (int quad = 0; quad < 4; ++quad) {
    const int4 four = quads[quad];
    columns[4 * quad] = four.x;
    columns[4 * quad + 1] = four.y;
    columns[4 * quad + 2] = four.z;
    columns[4 * quad + 3] = four.w;
  }
}

// Cards before compute capability 6.1 have no __dp4a.
__device__ int dot_of_bytes(int left, int right, int sum) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 610
  for (int shift = 0; shift < 32; shift += 8)
    sum += static_cast<std::int8_t>(left >> shift) * static_cast<std::int8_t>(right >> shift);
  return sum;
#else
  return __dp4a(left, right, sum);
#endif
}

// Stores the word's bytes, but no more than `room` of them.
__device__ void store_bytes(std::uint8_t* to, unsigned word, int room) {
  if (room >= 4) {
    *reinterpret_cast<unsigned*>(to) = word;
  } else {
    for (int byte = 0; byte < room; ++byte) to[byte] = word >> (8 * byte);
  }
}

__global__ void __launch_bounds__(threads_x* threads_y)
    convolve(const std::uint8_t* __restrict__ src, int src_pitch, std::uint8_t* __restrict__ dst, int dst_pitch,
             int row_bytes, int height, PackedFilter filter) {
  __shared__ int4 tile[tile_bands + 1][tile_quads];
  const int left = blockIdx.x * tile_bytes;
  const int top = blockIdx.y * 4 * tile_bands;

  // Past the picture's edge the last row or word is read again. That affects only outputs that are never stored.
  for (int at = threadIdx.y * threads_x + threadIdx.x; at < (tile_bands + 1) * tile_quads;
       at += threads_x * threads_y) {
    const int band = at / tile_quads;
    const int quad = at % tile_quads;
    const int x = min(left + 4 * quad, src_pitch - 4);
    unsigned rows[4];
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      rows[row] = *reinterpret_cast<const unsigned*>(src + min(top + 4 * band + row, height + 3) * src_pitch + x);
    }
    tile[band][quad] = to_columns(rows);
  }
  __syncthreads();

  const int x = left + 4 * threadIdx.x;
  if (x >= row_bytes) return;
  const int first_band = threadIdx.y * bands_per_thread;
  int columns[bands_per_thread + 1][16];
  read_columns(&tile[first_band][threadIdx.x], columns[0]);
#pragma unroll
  for (int band = 0; band < bands_per_thread; ++band) {
    read_columns(&tile[first_band + band + 1][threadIdx.x], columns[band + 1]);
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      unsigned word = 0;
#pragma unroll
      for (int byte = 0; byte < 4; ++byte) {
        int sum = filter.start;
#pragma unroll
        for (int i = 0; i < 5; ++i) {
          sum = dot_of_bytes(columns[band][byte + 3 * i], filter.weights[row][i][0], sum);
          sum = dot_of_bytes(columns[band + 1][byte + 3 * i], filter.weights[row][i][1], sum);
        }
        word |= static_cast<unsigned>(min(max(sum >> filter.shift, 0), 255)) << (8 * byte);
      }
      const int y = top + 4 * (first_band + band) + row;
      if (y < height) store_bytes(dst + y * dst_pitch + x, word, row_bytes - x);
    }
  }
}

PackedFilter pack(const Filter& filter) {
  PackedFilter packed{{}, (1 << filter.shift) >> 1, filter.shift};
  for (int i = 0; i < 5; ++i) {
    std::uint64_t column = 0;
    for (int j = 0; j < 5; ++j) {
      column |= std::uint64_t{static_cast<std::uint8_t>(filter.weight[j][i])} << (8 * j);
      packed.start += 128 * filter.weight[j][i];  // makes up for the 128 that to_columns subtracts
    }
    for (int row = 0; row < 4; ++row) {
      packed.weights[row][i][0] = static_cast<int>(column << (8 * row));
      packed.weights[row][i][1] = static_cast<int>(column << (8 * row) >> 32);
    }
  }
  return packed;
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 grid((3 * width + tile_bytes - 1) / tile_bytes, (height + 4 * tile_bands - 1) / (4 * tile_bands));
  convolve<<<grid, dim3(threads_x, threads_y)>>>(src, src_pitch, dst, dst_pitch, 3 * width, height, pack(filter));
}
