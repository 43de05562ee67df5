// Copies from global to shared memory that pass through no register, so that a thread can compute while they arrive.
// Below compute capability 8.0 they are ordinary copies, so there a missing wait does no harm.
#pragma once
#include <cuda_runtime.h>

#include "device_inline.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && !defined(WARPLAB_PORTABLE)
#define WARPLAB_ASYNC_COPIES 1
#else
#define WARPLAB_ASYNC_COPIES 0
#endif

namespace warplab {

// Starts to copy one value of 4, 8 or 16 bytes.
template <class T>
WARPLAB_DEVICE_INLINE void start_copy(T* shared, const T* global) {
#if WARPLAB_ASYNC_COPIES
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  if constexpr (sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global), "n"(sizeof(T)) : "memory");
  }
#else
  *shared = *global;
#endif
}

// The copies that this thread has started since its last call form one batch, which may be empty.
WARPLAB_DEVICE_INLINE void end_batch() {
#if WARPLAB_ASYNC_COPIES
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all but this thread's `pending` latest batches. Other threads see the data after the next barrier.
template <int pending>
WARPLAB_DEVICE_INLINE void wait_for_batches() {
#if WARPLAB_ASYNC_COPIES
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
#endif
}

}  // namespace warplab
