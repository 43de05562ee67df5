// Peer: cuBLAS in FP32. It is column-major, so it is asked for the transposed product bᵀ·aᵀ.
#include <cublas_v2.h>

#include <stdexcept>

#include "matmul.h"

static void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));
  const float one = 1;
  const float zero = 0;
  require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}
