// Beyond the course: zero-copy. The kernel reads and writes the host's memory itself, as mapped pinned memory.
// With streams, each of the 18 copies has a fixed overhead, and nothing is uploaded while the last part is computed and
// sent back. Here both directions of the bus are busy from the first block to the last. The bus is efficient only with
// large, coalesced requests, so a warp loads and stores 128 bytes or more at a time.
#include "hevc.h"

constexpr int threads = 256;  // four samples each
constexpr int groups_per_multiprocessor = 2;

__device__ std::int8_t matrix[32][32];

__device__ void add_scaled(int (&sums)[4], int factor, short4 values) {
  sums[0] += factor * values.x;
  sums[1] += factor * values.y;
  sums[2] += factor * values.z;
  sums[3] += factor * values.w;
}

// A few thread blocks ("groups") work through the frame in order, in a grid-stride loop. That is faster than one thread
// block for each block of samples.
__global__ void __launch_bounds__(threads)
    transform(const short4* coeffs, const unsigned* pred, unsigned* out, int blocks) {
  __shared__ __align__(8) short m[32][32];
  __shared__ short4 input[32][8];
  __shared__ int t[32][33];
  const int y = threadIdx.x / 8;
  const int group = threadIdx.x % 8;
  for (int x = 4 * group; x < 4 * group + 4; ++x) m[y][x] = matrix[y][x];

  for (int at = blockIdx.x * threads + threadIdx.x; at < blocks * threads; at += gridDim.x * threads) {
    const unsigned predicted = pred[at];
    input[y][group] = coeffs[at];
    __syncthreads();

    int columns[4] = {64, 64, 64, 64};
    for (int k = 0; k < 32; ++k) add_scaled(columns, m[k][y], input[k][group]);
    for (int i = 0; i < 4; ++i) t[y][4 * group + i] = min(max(columns[i] >> 7, -32768), 32767);
    __syncthreads();

    int sums[4] = {2048, 2048, 2048, 2048};
    for (int k = 0; k < 32; ++k) add_scaled(sums, t[y][k], reinterpret_cast<const short4*>(m[k])[group]);
    unsigned word = 0;
    for (int i = 0; i < 4; ++i) {
      const int sample = static_cast<int>(predicted >> (8 * i) & 255) + (sums[i] >> 12);
      word |= static_cast<unsigned>(min(max(sample, 0), 255)) << (8 * i);
    }
    out[at] = word;
  }
}

namespace {

void* host[3];    // coeffs, pred and out
void* mapped[3];  // the same memory, as the GPU sees it
int multiprocessors = 0;

}  // namespace

void hevc_prepare(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/, int blocks) {
  const std::size_t samples = std::size_t{1024} * blocks;
  host[0] = const_cast<std::int16_t*>(coeffs);
  host[1] = const_cast<std::uint8_t*>(pred);
  host[2] = out;
  for (int i = 0; i < 3; ++i) {
    WARPLAB_CUDA_CHECK(cudaHostRegister(host[i], i == 0 ? 2 * samples : samples, cudaHostRegisterMapped));
    WARPLAB_CUDA_CHECK(cudaHostGetDevicePointer(&mapped[i], host[i], 0));
  }
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  WARPLAB_CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
}

void hevc_release() {
  for (void* const buffer : host) WARPLAB_CUDA_CHECK(cudaHostUnregister(buffer));
}

void hevc_transform_add(const std::int16_t* /*coeffs*/, const std::uint8_t* /*pred*/, std::uint8_t* /*out*/,
                        int /*size*/, int blocks) {
  transform<<<min(blocks, groups_per_multiprocessor * multiprocessors), threads>>>(
      static_cast<const short4*>(mapped[0]), static_cast<const unsigned*>(mapped[1]), static_cast<unsigned*>(mapped[2]),
      blocks);
}
