// Asynchronous copies from global to shared memory. Below compute capability 8.0 they are ordinary copies.
#pragma once
#include <stdint.h>

#include "cuda_runtime.h"

namespace __warplab {

template <int bytes>
WARPLAB_DEVICE void start_copy(void* shared, const void* global, unsigned read) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global), "n"(bytes), "r"(read)
               : "memory");
#else
  memcpy(shared, global, read);
  memset(static_cast<char*>(shared) + read, 0, bytes - read);
#endif
}

// The instruction needs a constant. A wait for more than `most` batches is stricter than it was asked to be.
template <int most>
WARPLAB_DEVICE void wait_for_copies(size_t pending) {
  if constexpr (most > 0) {
    if (pending < most) return wait_for_copies<most - 1>(pending);
  }
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(most) : "memory");
#endif
}

}  // namespace __warplab

// The last `zeros` of the bytes are not read, but filled in.
WARPLAB_DEVICE void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes, size_t zeros = 0) {
  if (bytes == 4) return __warplab::start_copy<4>(shared, global, bytes - zeros);
  if (bytes == 8) return __warplab::start_copy<8>(shared, global, bytes - zeros);
  if (bytes != 16) __trap();
  __warplab::start_copy<16>(shared, global, bytes - zeros);
}

WARPLAB_DEVICE void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

WARPLAB_DEVICE void __pipeline_wait_prior(size_t pending) { __warplab::wait_for_copies<8>(pending); }
