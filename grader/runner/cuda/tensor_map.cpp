// Nothing is linked with the driver's library, so its one function that kernels need is found through the runtime.
#include <cuda.h>
#include <cuda_runtime_api.h>

#if CUDART_VERSION >= 12050
#define WARPLAB_FIND_IN_DRIVER(name, function) \
  cudaGetDriverEntryPointByVersion(name, function, 12000, cudaEnableDefault)
#else
#define WARPLAB_FIND_IN_DRIVER(name, function) cudaGetDriverEntryPoint(name, function, cudaEnableDefault)
#endif

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  void* found = nullptr;
  if (WARPLAB_FIND_IN_DRIVER("cuTensorMapEncodeTiled", &found) != cudaSuccess || found == nullptr)
    return CUDA_ERROR_NOT_SUPPORTED;
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found)(map, type, rank, address, sizes, strides, box,
                                                                    steps, interleave, swizzle, promotion, fill);
}
