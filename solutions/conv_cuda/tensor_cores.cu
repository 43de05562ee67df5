// Beyond the course: each filter row becomes a banded (Toeplitz) matrix, and the tensor cores multiply (mma.sync).
// With __dp4a the kernel is still compute-bound. Cut a source row into 16 pieces of 32 bytes that start 16 bytes apart.
// One filter row's share of 256 output bytes is then the product of those pieces with a 32×16 band:
//
//   byte of the piece   0  1  2  3  4  5  6 … 12 13 14 … 31
//   output 0            w0 .  .  w1 .  .  w2 … w4 .  .  …  .
//   output 1            .  w0 .  .  w1 .  .  … .  w4 .  …  .
//
// Most of the band is zeros, but the tensor cores are fast enough to afford them. A warp slides down its strip of 256
// bytes, and keeps the last five rows in registers.
#include "conv.h"
#include "tensor_cores.h"

constexpr int warps = 2;  // in a block; their strips lie side by side
constexpr int rows = 16;
constexpr int strip = 256;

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

struct Picture {
  const std::uint8_t* src;
  std::uint8_t* dst;
  int src_pitch;
  int dst_pitch;
  int row_bytes;
  int height;
};

// Past the picture's edge the last row or word is read again. That affects only outputs that are never stored.
template <bool at_edge>
__device__ unsigned load_word(const Picture& picture, int x, int y) {
  const int row = at_edge ? min(y, picture.height + 3) : y;
  const int column = at_edge ? min(x, picture.src_pitch - 4) : x;
  return __ldg(
      reinterpret_cast<const unsigned*>(picture.src + static_cast<long long>(row) * picture.src_pitch + column));
}

template <bool at_edge>
__device__ void store_word(const Picture& picture, int x, int y, unsigned word) {
  if (at_edge && y >= picture.height) return;
  std::uint8_t* const to = picture.dst + static_cast<long long>(y) * picture.dst_pitch + x;
  if (!at_edge || x + 4 <= picture.row_bytes) {
    *reinterpret_cast<unsigned*>(to) = word;
  } else {
    for (int byte = 0; x + byte < picture.row_bytes; ++byte) to[byte] = word >> (8 * byte);
  }
}

template <bool at_edge>
__device__ void convolve_strip(const Picture& picture, const Filter& filter, int x, int top) {
  unsigned pieces[rows + 4][4];
#pragma unroll
  for (int y = 0; y < rows + 4; ++y) {
#pragma unroll
    for (int i = 0; i < 4; ++i) pieces[y][i] = load_word<at_edge>(picture, x + i % 2 * 128 + i / 2 * 16, top + y);
  }
  const Band band(filter, threadIdx.x);
  const int shift = filter.shift;
  const int half = (1 << shift) >> 1;
#pragma unroll
  for (int y = 0; y < rows; ++y) {
    int first[4] = {half, half, half, half};
    int second[4] = {half, half, half, half};
#pragma unroll
    for (int j = 0; j < 5; ++j) {
      warplab::multiply_add_bytes<std::uint8_t, std::int8_t>(first, pieces[y + j], band.words[j][0]);
      warplab::multiply_add_bytes<std::uint8_t, std::int8_t>(second, pieces[y + j], band.words[j][1]);
    }
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      store_word<at_edge>(picture, x + 64 * i, top + y,
                          warplab::clamp_to_bytes(first[i] >> shift, first[i + 1] >> shift, second[i] >> shift,
                                                  second[i + 1] >> shift));
    }
  }
}

__global__ void __launch_bounds__(32 * warps) convolve(Picture picture, Filter filter) {
  const int left = (blockIdx.x * warps + threadIdx.y) * strip;
  const int top = blockIdx.y * rows;
  if (left + strip <= picture.row_bytes && top + rows <= picture.height) {
    convolve_strip<false>(picture, filter, left + 4 * threadIdx.x, top);
  } else if (left < picture.row_bytes) {
    convolve_strip<true>(picture, filter, left + 4 * threadIdx.x, top);
  }
}

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  const dim3 grid((3 * width + warps * strip - 1) / (warps * strip), (height + rows - 1) / rows);
  convolve<<<grid, dim3(32, warps)>>>({src, dst, src_pitch, dst_pitch, 3 * width, height}, filter);
}
