// Peer: cuBLAS's matrix addition, out = 1 · inᵀ + 0 · out. It is column-major, so it sees both matrices transposed.
#include <cublas_v2.h>

#include <stdexcept>

#include "transpose.h"

static void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

void transpose(const float* in, float* out, int rows, int columns) {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) require(cublasCreate(&handle));
  const float one = 1;
  const float zero = 0;
  require(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns, &zero, out, rows, out, rows));
}
