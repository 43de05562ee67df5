// Device memory is allocated once, and the caller's memory is pinned (page-locked) once, both in hevc_prepare.
// The plain solution spends its time allocating, and copying pageable memory through the driver's staging buffer.
// Pinned memory is copied directly, by DMA.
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

struct Frame {
  std::int16_t* coeffs = nullptr;
  std::uint8_t* pred = nullptr;
  std::uint8_t* out = nullptr;
};

Frame host;
Frame device;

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
}

void hevc_release() {
  WARPLAB_CUDA_CHECK(cudaFree(device.coeffs));
  WARPLAB_CUDA_CHECK(cudaFree(device.pred));
  WARPLAB_CUDA_CHECK(cudaFree(device.out));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.coeffs));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.pred));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(host.out));
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* out, int /*size*/,
                        int blocks) {
  const std::size_t samples = std::size_t{1024} * blocks;
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device.coeffs, coeffs, 2 * samples, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device.pred, pred, samples, cudaMemcpyHostToDevice));
  transform<<<blocks, dim3(32, 32)>>>(device.coeffs, device.pred, device.out);
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(out, device.out, samples, cudaMemcpyDeviceToHost));
}
