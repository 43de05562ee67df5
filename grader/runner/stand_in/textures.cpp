// Arrays, texture objects and tensor maps.
#include <cuda.h>

#include <algorithm>

#include "grader/runner/stand_in/device_link.h"

namespace warplab::stand_in {
namespace {

cudaError_t find_in_driver(const char* name, void** function, cudaDriverEntryPointQueryResult* status) {
  if (name == nullptr || function == nullptr) return refuse(cudaErrorInvalidValue);
  if (std::string_view(name) != "cuTensorMapEncodeTiled") give_up(name);
  *function = reinterpret_cast<void*>(cuTensorMapEncodeTiled);
  if (status != nullptr) *status = cudaDriverEntryPointSuccess;
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, std::size_t width,
                            std::size_t height, unsigned flags) {
  if (format == nullptr) return refuse(cudaErrorInvalidValue);
  return ask_for(array, orders::CreateArray{width, height, flags}, orders::bytes_of(*format));
}

cudaError_t cudaFreeArray(cudaArray_t array) { return ask(orders::DestroyArray{number_of(array)}).code; }

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  if (resource == nullptr || sampling == nullptr) return refuse(cudaErrorInvalidValue);
  if (view != nullptr) give_up("cudaCreateTextureObject with a resource view");
  return ask_for(texture, orders::CreateTexture{},
                 std::string(orders::bytes_of(*resource)).append(orders::bytes_of(*sampling)));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) { return ask(orders::DestroyTexture{texture}).code; }

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  const bool complete = map != nullptr && sizes != nullptr && strides != nullptr && box != nullptr && steps != nullptr;
  if (!complete || rank == 0 || rank > orders::EncodeTensorMap::highest_rank) return CUDA_ERROR_INVALID_VALUE;
  orders::EncodeTensorMap order{number_of(address), type, rank, interleave, swizzle, promotion, fill};
  std::copy_n(sizes, rank, order.sizes.begin());
  std::copy_n(strides, rank - 1, order.strides.begin());
  std::copy_n(box, rank, order.box.begin());
  std::copy_n(steps, rank, order.steps.begin());
  return static_cast<CUresult>(ask_for(map, order));
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* status) {
  return find_in_driver(name, function, status);
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/, cudaDriverEntryPointQueryResult* status) {
  return find_in_driver(name, function, status);
}
#endif
}

}  // namespace warplab::stand_in
