// Enough for a file whose main compares itself with cuBLAS. None of it is defined: a lab's function may not call it.
#pragma once
#include <stdint.h>

#include "driver_types.h"
#ifdef __CUDA__
#include "cuda_bf16.h"
#endif

using cublasHandle_t = struct cublasContext*;
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T };

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasSgemm(cublasHandle_t handle, cublasOperation_t transpose_a, cublasOperation_t transpose_b, int m,
                           int n, int k, const float* alpha, const float* a, int a_pitch, const float* b, int b_pitch,
                           const float* beta, float* c, int c_pitch);
