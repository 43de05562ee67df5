// The one function of the driver's that kernels need, so that a file may call it by name.
#include "grader/runner/cuda/driver.h"

CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  return WARPLAB_DRIVER(cuTensorMapEncodeTiled)(map, type, rank, address, sizes, strides, box, steps, interleave,
                                                swizzle, promotion, fill);
}
