// Peer: cuSPARSE's default algorithm for CSR, with no preprocessing. A peer is timed at one size only, so the first
// call allocates for all.
#include <cusparse.h>

#include <stdexcept>

#include "spmv.h"

static void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

void spmv(const int* row_starts, const int* columns, const float* values, const float* x, float* y, int rows,
          int entries) {
  static cusparseHandle_t handle = nullptr;
  static void* scratch = nullptr;
  if (handle == nullptr) require(cusparseCreate(&handle));
  // Every call has another matrix, so nothing that a descriptor has learnt of one may be kept.
  cusparseSpMatDescr_t matrix = nullptr;
  cusparseDnVecDescr_t from = nullptr;
  cusparseDnVecDescr_t to = nullptr;
  require(cusparseCreateCsr(&matrix, rows, rows, entries, const_cast<int*>(row_starts), const_cast<int*>(columns),
                            const_cast<float*>(values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  require(cusparseCreateDnVec(&from, rows, const_cast<float*>(x), CUDA_R_32F));
  require(cusparseCreateDnVec(&to, rows, y, CUDA_R_32F));
  const float one = 1;
  const float zero = 0;
  std::size_t bytes = 0;
  require(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F,
                                  CUSPARSE_SPMV_CSR_ALG1, &bytes));
  if (scratch == nullptr) WARPLAB_CUDA_CHECK(cudaMalloc(&scratch, bytes + 1));
  require(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to, CUDA_R_32F,
                       CUSPARSE_SPMV_CSR_ALG1, scratch));
  require(cusparseDestroySpMat(matrix));
  require(cusparseDestroyDnVec(from));
  require(cusparseDestroyDnVec(to));
}
