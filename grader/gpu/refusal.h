#pragma once
#include <cuda.h>
#include <cuda_runtime_api.h>

#include "grader/protocol/orders.h"

namespace warplab::gpu {

// An order is not carried out, and is answered with this code.
struct Refused {
  std::int32_t code;
};

inline void refuse_unless(bool allowed, std::int32_t code = cudaErrorInvalidValue) {
  if (!allowed) throw Refused{code};
}

// For a call that is made for the student, whose failure is theirs.
inline void pass_on(cudaError_t code) { refuse_unless(code == cudaSuccess, code); }
// The runtime has taken over the driver's numbers.
inline void pass_on(CUresult code) { refuse_unless(code == CUDA_SUCCESS, code); }

}  // namespace warplab::gpu
