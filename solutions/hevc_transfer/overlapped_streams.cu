// Reference: CUDA streams overlap the copies with the kernel.
// With pinned memory alone, the upload, the kernel and the download wait for each other. Here the frame is cut into
// parts, each on its own stream. One part is computed and sent back while the next is still arriving, so even the plain
// kernel's time is hidden behind the upload.
#include "hevc.h"

__device__ std::int8_t matrix[32][32];

__global__ void transform(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out) {
  __shared__ int m[32][32];
  __shared__ int input[32][32];
  __shared__ int t[32][32];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int sample = blockIdx.x * 1024 + y * 32 + x;
  m[y][x] = matrix[y][x];
  input[y][x] = coeffs[sample];
  __syncthreads();

  int sum = 64;
  for (int k = 0; k < 32; ++k) sum += m[k][y] * input[k][x];
  t[y][x] = min(max(sum >> 7, -32768), 32767);
  __syncthreads();

  sum = 2048;
  for (int k = 0; k < 32; ++k) sum += t[y][k] * m[k][x];
  out[sample] = min(max(pred[sample] + (sum >> 12), 0), 255);
}

namespace {

constexpr int parts = 6;

struct Frame {
  std::int16_t* coeffs = nullptr;
  std::uint8_t* pred = nullptr;
  std::uint8_t* out = nullptr;
};

Frame host;
Frame device;
cudaStream_t streams[parts];

}  // namespace

void hevc_prepare(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/, int blocks) {
  const std::size_t samples = std::size_t{1024} * blocks;
  host = {const_cast<std::int16_t*>(coeffs), const_cast<std::uint8_t*>(pred), out};
  WARPLAB_CUDA_CHECK(cudaHostRegister(host.coeffs, 2 * samples, cudaHostRegisterDefault));
  WARPLAB_CUDA_CHECK(cudaHostRegister(host.pred, samples, cudaHostRegisterDefault));
  WARPLAB_CUDA_CHECK(cudaHostRegister(host.out, samples, cudaHostRegisterDefault));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device.coeffs, 2 * samples));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device.pred, samples));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device.out, samples));
  WARPLAB_CUDA_CHECK(cudaMemcpyToSymbol(matrix, hevc_matrix, sizeof hevc_matrix));
  for (cudaStream_t& stream : streams) WARPLAB_CUDA_CHECK(cudaStreamCreate(&stream));
}

void hevc_release() {
  for (cudaStream_t stream : streams) WARPLAB_CUDA_CHECK(cudaStreamDestroy(stream));
  WARPLAB_CUDA_CHECK(cudaFree(device.coeffs));
  WARPLAB_CUDA_CHECK(cudaFree(device.pred));
  WARPLAB_CUDA_CHECK(cudaFree(device.out));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.coeffs));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.pred));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.out));
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  const int blocks_per_part = (blocks + parts - 1) / parts;
  for (int part = 0; part * blocks_per_part < blocks; ++part) {
    const int count = min(blocks_per_part, blocks - part * blocks_per_part);
    const std::size_t at = std::size_t{1024} * part * blocks_per_part;
    const std::size_t samples = std::size_t{1024} * count;
    cudaStream_t stream = streams[part];
    WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device.coeffs + at, coeffs + at, 2 * samples, cudaMemcpyHostToDevice, stream));
    WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device.pred + at, pred + at, samples, cudaMemcpyHostToDevice, stream));
    transform<<<count, dim3(32, 32), 0, stream>>>(device.coeffs + at, device.pred + at, device.out + at);
    WARPLAB_CUDA_CHECK(cudaMemcpyAsync(out + at, device.out + at, samples, cudaMemcpyDeviceToHost, stream));
  }
}
