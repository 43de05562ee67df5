// Beyond the course: both passes are matrix products on the tensor cores (mma.sync), with nothing in shared memory. One
// warp transforms one block of samples.
// Even with 342 multiplies a column, the butterflies are compute-bound. The tensor cores' integer products take bytes,
// but an int16 is 256 · (a signed byte) + (an unsigned byte), so two products give the exact sum.
//
// A product's rows, columns and terms may be permuted, as long as both operands agree. So each lane keeps the data that
// it loaded, and the constant matrix is permuted to match at compile time. With g = lane / 4 and t = lane % 4:
//
//   a lane holds       rows              columns
//   coeffs             t, t + 4, … 28+t  4g … 4g + 3      loaded 8 bytes at a time
//   first pass, out    g, g + 8, … 24+g  8t … 8t + 7      stored 8 bytes at a time
#include "hevc.h"
#include "tensor_cores.h"

constexpr int warps = 2;

// One lane's part of an mma operand, laid out as in the diagram in tensor_cores.h. It is loaded by one instruction.
template <int count>
struct alignas(4 * count) Fragment {
  unsigned words[count];
};

struct Operands {
  Fragment<4> first[2][32];   // operand a of the first pass, indexed by [upper or lower 16 rows][lane]
  Fragment<2> second[4][32];  // operand b of the second pass, indexed by [product][lane]
};

constexpr Operands shuffled_matrix() {
  const auto entry = [](int k, int x) { return static_cast<unsigned>(static_cast<std::uint8_t>(hevc_matrix[k][x])); };
  Operands operands{};
  for (int lane = 0; lane < 32; ++lane) {
    const int g = lane / 4;
    const int t = lane % 4;
    for (int term = 0; term < 8; ++term) {
      for (int i = 0; i < 4; ++i) {
        operands.first[i / 2][lane].words[term / 4 * 2 + i % 2] |= entry(4 * term + t, 8 * i + g) << (term % 4 * 8);
        operands.second[i][lane].words[term / 4] |= entry(8 * t + term, g / 2 * 8 + 2 * i + g % 2) << (term % 4 * 8);
      }
    }
  }
  return operands;
}

__device__ const Operands matrix = shuffled_matrix();

// Gathers the low bytes and the high bytes of two pairs of int16.
__device__ void split_bytes(unsigned first, unsigned second, unsigned& low, unsigned& high) {
  low = __byte_perm(first, second, 0x6420);
  high = __byte_perm(first, second, 0x7531);
}

// Transposes eight rows of four coefficients into four columns, with the low and the high bytes apart.
__device__ void to_columns(const uint2 (&rows)[8], unsigned (&low)[4][2], unsigned (&high)[4][2]) {
#pragma unroll
  for (int word = 0; word < 2; ++word) {
#pragma unroll
    for (int column = 0; column < 4; ++column) {
      const auto pair = [&](uint2 above, uint2 below) {
        return __byte_perm(column < 2 ? above.x : above.y, column < 2 ? below.x : below.y,
                           column % 2 ? 0x7632 : 0x5410);
      };
      const uint2* const four = rows + 4 * word;
      split_bytes(pair(four[0], four[1]), pair(four[2], four[3]), low[column][word], high[column][word]);
    }
  }
}

// Adds four residuals, not yet shifted, to the four bytes of a word.
__device__ unsigned add_residuals(unsigned pred, const int* first_two, const int* last_two) {
  const auto sample = [&](int byte, int sum) {
    return static_cast<int>(__byte_perm(pred, 0, 0x4440 + byte)) + (sum >> 12);
  };
  return warplab::clamp_to_bytes(sample(0, first_two[0]), sample(1, first_two[1]), sample(2, last_two[0]),
                                 sample(3, last_two[1]));
}

__global__ void __launch_bounds__(32 * warps)
    transform(const std::int16_t* __restrict__ coeffs, const std::uint8_t* __restrict__ pred,
              std::uint8_t* __restrict__ out, int blocks) {
  const int lane = threadIdx.x;
  const int g = lane / 4;
  const int t = lane % 4;
  const int block = blockIdx.x * warps + threadIdx.y;
  if (block >= blocks) return;
  const auto sample = [&](int y, int x) { return block * 1024 + y * 32 + x; };

  // Each input is read only once, so these are streaming loads (__ldcs), which the cache evicts first.
  uint2 rows[8];
  uint2 predicted[4];
#pragma unroll
  for (int i = 0; i < 8; ++i) rows[i] = __ldcs(reinterpret_cast<const uint2*>(coeffs + sample(4 * i + t, 4 * g)));
#pragma unroll
  for (int i = 0; i < 4; ++i) predicted[i] = __ldcs(reinterpret_cast<const uint2*>(pred + sample(8 * i + g, 8 * t)));
  unsigned low[4][2];
  unsigned high[4][2];
  to_columns(rows, low, high);
  Fragment<2> second[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) second[i] = matrix.second[i][lane];

#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const Fragment<4> first = matrix.first[half][lane];
    int columns[4][4] = {};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      warplab::multiply_add_bytes<std::int8_t, std::int8_t>(columns[i], first.words, high[i]);
      for (int& sum : columns[i]) sum = 256 * sum + 64;
      warplab::multiply_add_bytes<std::int8_t, std::uint8_t>(columns[i], first.words, low[i]);
    }

    unsigned t_low[4];
    unsigned t_high[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const int word = i % 2 * 2 + i / 2;
      split_bytes(warplab::clamp_to_shorts(columns[0][i] >> 7, columns[1][i] >> 7),
                  warplab::clamp_to_shorts(columns[2][i] >> 7, columns[3][i] >> 7), t_low[word], t_high[word]);
    }

    int sums[4][4] = {};
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      warplab::multiply_add_bytes<std::int8_t, std::int8_t>(sums[i], t_high, second[i].words);
      for (int& sum : sums[i]) sum = 256 * sum + 2048;
      warplab::multiply_add_bytes<std::uint8_t, std::int8_t>(sums[i], t_low, second[i].words);
    }
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const uint2 words = predicted[2 * half + row];
      *reinterpret_cast<uint2*>(out + sample(16 * half + 8 * row + g, 8 * t)) =
          make_uint2(add_residuals(words.x, sums[0] + 2 * row, sums[1] + 2 * row),
                     add_residuals(words.y, sums[2] + 2 * row, sums[3] + 2 * row));
    }
  }
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  transform<<<(blocks + warps - 1) / warps, dim3(32, warps)>>>(coeffs, pred, out, blocks);
}
