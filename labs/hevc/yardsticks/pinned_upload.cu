// Ceiling: the inputs alone, copied to the device from pinned memory.
#include "hevc.h"

namespace {

void* pinned_coeffs = nullptr;
void* pinned_pred = nullptr;
char* device = nullptr;

}  // namespace

void hevc_prepare(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* /*out*/, int size, int blocks) {
  const std::size_t samples = static_cast<std::size_t>(size) * size * blocks;
  pinned_coeffs = const_cast<std::int16_t*>(coeffs);
  pinned_pred = const_cast<std::uint8_t*>(pred);
  WARPLAB_CUDA_CHECK(cudaHostRegister(pinned_coeffs, 2 * samples, cudaHostRegisterDefault));
  WARPLAB_CUDA_CHECK(cudaHostRegister(pinned_pred, samples, cudaHostRegisterDefault));
  WARPLAB_CUDA_CHECK(cudaMalloc(&device, 3 * samples));
}

void hevc_release() {
  WARPLAB_CUDA_CHECK(cudaHostUnregister(pinned_coeffs));
  WARPLAB_CUDA_CHECK(cudaHostUnregister(pinned_pred));
  WARPLAB_CUDA_CHECK(cudaFree(device));
}

void hevc_transform_add(const std::int16_t* coeffs, const std::uint8_t* pred, std::uint8_t* /*out*/, int size,
                        int blocks) {
  const std::size_t samples = static_cast<std::size_t>(size) * size * blocks;
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device, coeffs, 2 * samples, cudaMemcpyHostToDevice));
  WARPLAB_CUDA_CHECK(cudaMemcpyAsync(device + 2 * samples, pred, samples, cudaMemcpyHostToDevice));
}
