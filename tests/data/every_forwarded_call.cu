// Makes every call that is forwarded, rightly and wrongly, and prints what comes of it. With the stand-in it must print
// what it prints with the real runtime.
#include <cooperative_groups.h>
#include <cuda.h>

#include <cstdio>
#include <thread>
#include <vector>

#include "vector_add.h"

#define SHOW(...) show(__LINE__, (__VA_ARGS__))

namespace {

__constant__ int table[8];
__device__ int counter = 7;
int not_a_symbol;
int* cells;

void show(int line, int code) { std::printf("%d: %d %d\n", line, code, cudaGetLastError()); }

void show_cells(const char* what, const int* from = cells) {
  int values[8]{};
  cudaMemcpy(values, from, sizeof values, cudaMemcpyDeviceToHost);
  std::printf("%s", what);
  for (const int value : values) std::printf(" %d", value);
  std::printf("\n");
}

struct Odd {
  char bytes[13];
};

__global__ void add(const int* a, const int* b, int* c, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];
}

__global__ void mixed(char small, double wide, Odd odd, int4 vector, int* out) {
  extern __shared__ int dynamic[];
  if (threadIdx.x + blockIdx.x > 0) return;
  out[0] += small + static_cast<int>(wide) + odd.bytes[12] + vector.w + table[3] + counter;
  out[1] = gridDim.x * blockDim.x;
}

__global__ void together(int* out) {
  atomicAdd(out + 2, 1);
  cooperative_groups::this_grid().sync();
  if (threadIdx.x + blockIdx.x == 0) out[3] = out[2];
}

__global__ void speak() { printf("a kernel speaks\n"); }

__global__ void fetch(cudaTextureObject_t line, cudaTextureObject_t picture, int* out) {
  out[threadIdx.x] = tex1Dfetch<int>(line, 7 - threadIdx.x) + 100 * tex2D<int>(picture, threadIdx.x, 1);
}

__global__ void load_tile(const __grid_constant__ CUtensorMap map, int* out) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(128) int tile[8];
  __shared__ unsigned long long barrier;
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile));
  const auto at = static_cast<unsigned>(__cvta_generic_to_shared(&barrier));
  asm volatile(
      "{ .reg .pred done; mbarrier.init.shared.b64 [%1], 1; fence.proxy.async;"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%1], 32;"
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%2, {0, 0}], [%1];"
      "again: mbarrier.try_wait.parity.shared.b64 done, [%1], 0; @!done bra again; }" ::"r"(to),
      "r"(at), "l"(&map)
      : "memory");
  for (int i = 0; i < 8; ++i) out[i] = tile[i];
#endif
}

void use_memory() {
  const std::vector<int> counting{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  std::vector<int> back(16, -1);
  void* pointer = &back;
  std::size_t size = 0;
  SHOW(cudaMalloc(&cells, 1024));
  SHOW(cudaMalloc(&pointer, 0));
  SHOW((pointer == nullptr ? 0 : 1000));
  SHOW(cudaMalloc(&pointer, std::size_t{1} << 50));
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMemset(cells, 0, 1024));
  SHOW(cudaMemset(cells, 0, std::size_t{1} << 30));
  SHOW(cudaMemset(nullptr, 0, 4));
  SHOW(cudaMemset(nullptr, 0, 0));
  SHOW(cudaMemset(back.data(), 0, 4));
  SHOW(cudaMemset2D(cells, 4, 0, 8, 2));
  SHOW(cudaMemcpy(cells, counting.data(), 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(cells + 16, cells, 64, cudaMemcpyDefault));
  SHOW(cudaMemcpy(cells, counting.data(), 64, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(cells, counting.data(), 64, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(back.data(), cells, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(cells + 32, cells, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(cells + 32, cells, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(cells + 32, cells, 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(back.data(), counting.data(), 4, cudaMemcpyHostToHost));
  SHOW(cudaMemcpy(cells, counting.data(), 4, static_cast<cudaMemcpyKind>(9)));
  SHOW(cudaMemcpy(cells + 250, counting.data(), 64, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(nullptr, cells, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(back.data(), 16, cells, 8, 8, 3, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy2D(back.data(), 4, cells, 8, 8, 3, cudaMemcpyDeviceToHost));
  SHOW(back[1] + 10 * back[2] + 100 * back[9]);
  SHOW(cudaMemset2DAsync(cells, 8, 0, 4, 2));
  show_cells("memory");
  SHOW(cudaMallocPitch(&pointer, &size, 1000, 3));
  SHOW(size);
  SHOW(cudaFree(static_cast<char*>(pointer) + 4));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(pointer));
  SHOW(cudaFree(nullptr));
  SHOW(cudaMallocAsync(&pointer, 100, nullptr));
  SHOW(cudaFreeAsync(pointer, nullptr));
  SHOW(cudaMemGetInfo(nullptr, &size));
  SHOW((size >> 20));
  SHOW(cudaMallocHost(&pointer, 64));
  SHOW(cudaMemcpyAsync(pointer, cells, 64, cudaMemcpyDeviceToHost));
  SHOW(cudaDeviceSynchronize());
  SHOW(static_cast<int*>(pointer)[15]);
  SHOW(cudaFreeHost(pointer));
  SHOW(cudaFreeHost(back.data()));

  SHOW(cudaMemcpyToSymbol(table, counting.data(), 32));
  SHOW(cudaMemcpyToSymbolAsync(table, cells + 8, 4, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpyToSymbol(table, counting.data(), 32, 4));
  SHOW(cudaMemcpyToSymbol(table, counting.data(), 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpyToSymbol(not_a_symbol, counting.data(), 4));
  SHOW(cudaMemcpyFromSymbol(back.data(), counter, 4));
  SHOW(back[0]);
  SHOW(cudaMemcpyFromSymbolAsync(back.data(), table, 8));
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaGetSymbolSize(&size, table));
  SHOW(size);
  SHOW(cudaGetSymbolAddress(&pointer, not_a_symbol));
  SHOW(cudaGetSymbolAddress(&pointer, table));
  show_cells("table", static_cast<int*>(pointer));
}

void use_launches() {
  char small = 1;
  double wide = 20;
  Odd odd{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100}};
  int4 vector{0, 0, 0, 4000};
  void* arguments[] = {&small, &wide, &odd, &vector, &cells};
  cudaMemset(cells, 0, 1024);
  mixed<<<2, 32>>>(small, wide, odd, vector, cells);
  SHOW(cudaPeekAtLastError());
  mixed<<<2, 32, 100'000>>>(small, wide, odd, vector, cells);
  SHOW(cudaPeekAtLastError());
  SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributeMaxDynamicSharedMemorySize, 60'000));
  SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  SHOW(cudaLaunchKernel(mixed, 3, 64, arguments, 60'000));
  SHOW(cudaLaunchKernel(mixed, 1, 2048, arguments));
  SHOW(cudaLaunchKernel(mixed, 0, 32, arguments));
  SHOW(cudaLaunchKernel(&not_a_symbol, 1, 32, arguments));
  std::thread([&] {
    mixed<<<1, 32, 100'000>>>(small, wide, odd, vector, cells);
    SHOW(cudaPeekAtLastError());
  }).join();
  cudaLaunchAttribute attribute{.id = cudaLaunchAttributeCooperative};
  attribute.val.cooperative = 1;
  cudaLaunchConfig_t launch{4, 32, 0, nullptr, &attribute, 1};
  SHOW(cudaLaunchKernelEx(&launch, together, cells));
  SHOW(cudaLaunchCooperativeKernel(together, 4, 32, &arguments[4]));
  SHOW(cudaLaunchCooperativeKernel(together, 1 << 20, 32, &arguments[4]));
  attribute = {.id = cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  SHOW(cudaLaunchKernelEx(&launch, mixed, small, wide, odd, vector, cells));
  show_cells("launches");
  speak<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());

  int count = 0;
  int threads = 0;
  std::size_t bytes = 0;
  cudaFuncAttributes attributes{};
  SHOW(cudaOccupancyMaxActiveClusters(&count, mixed, &launch));
  SHOW(count);
  SHOW(cudaOccupancyMaxPotentialClusterSize(&count, mixed, &launch));
  SHOW(count);
  SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&count, mixed, 256, 20'000));
  SHOW(count);
  SHOW(cudaOccupancyMaxPotentialBlockSize(&count, &threads, mixed));
  SHOW(count + threads);
  SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, mixed, 4, 128));
  SHOW(bytes);
  SHOW(cudaFuncGetAttributes(&attributes, mixed));
  SHOW(attributes.numRegs + attributes.maxDynamicSharedSizeBytes);
  SHOW(attributes.binaryVersion + 100 * attributes.maxThreadsPerBlock + attributes.constSizeBytes +
       attributes.preferredShmemCarveout);
  SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
  SHOW(cudaFuncGetAttributes(&attributes, &not_a_symbol));
  SHOW(cudaFuncSetCacheConfig(mixed, cudaFuncCachePreferL1));
}

void use_streams() {
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  int least = 0;
  int greatest = 0;
  float milliseconds = -1;
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW(least + 10 * greatest);
  SHOW(cudaStreamCreate(&first));
  SHOW(cudaStreamCreateWithFlags(&second, 77));
  SHOW(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest));
  SHOW(cudaEventCreate(&start));
  SHOW(cudaEventCreateWithFlags(&end, cudaEventDisableTiming));
  SHOW(cudaEventElapsedTime(&milliseconds, start, start));
  SHOW(cudaEventRecord(start, first));
  SHOW(cudaMemsetAsync(cells, 1, 8, first));
  SHOW(cudaEventRecord(end, first));
  SHOW(cudaStreamWaitEvent(second, end));
  SHOW(cudaMemcpy2DAsync(cells + 4, 8, cells, 4, 4, 2, cudaMemcpyDefault, second));
  SHOW(cudaStreamSynchronize(second));
  SHOW(cudaStreamSynchronize(cudaStreamPerThread));
  SHOW(cudaEventSynchronize(end));
  SHOW(cudaEventQuery(end));
  SHOW(cudaStreamQuery(first));
  SHOW(cudaEventElapsedTime(&milliseconds, start, end));
  SHOW(cudaEventElapsedTime(&milliseconds, start, start));
  SHOW(static_cast<int>(milliseconds));
  SHOW(cudaEventRecord(nullptr));
  cudaStreamAttrValue value{};
  value.accessPolicyWindow = {cells, 1024, 1.0F, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  SHOW(cudaStreamSetAttribute(first, cudaStreamAttributeAccessPolicyWindow, &value));
  SHOW(cudaCtxResetPersistingL2Cache());
  SHOW(cudaStreamDestroy(first));
  SHOW(cudaStreamDestroy(second));
  SHOW(cudaEventDestroy(start));
  SHOW(cudaEventDestroy(end));
  SHOW(cudaStreamDestroy(nullptr));
  show_cells("streams");
}

void use_textures() {
  const std::vector<int> counting{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
  cudaMemcpy(cells, counting.data(), 64, cudaMemcpyHostToDevice);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  const cudaTextureDesc sampling{};
  cudaResourceDesc resource{.resType = cudaResourceTypeLinear};
  resource.res.linear = {cells, format, 64};
  cudaTextureObject_t line = 0;
  cudaTextureObject_t picture = 0;
  cudaArray_t array = nullptr;
  SHOW(cudaCreateTextureObject(&line, &resource, &sampling, nullptr));
  resource.res.linear.devPtr = cells + 1;
  SHOW(cudaCreateTextureObject(&picture, &resource, &sampling, nullptr));
  SHOW(cudaMallocArray(&array, &format, 8, 2));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, counting.data(), 32, 32, 2, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy2DToArrayAsync(array, 4, 1, cells, 32, 8, 1, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy2DToArray(array, 0, 1, cells, 32, 32, 2, cudaMemcpyDeviceToDevice));
  resource = {.resType = cudaResourceTypeArray};
  resource.res.array.array = array;
  SHOW(cudaCreateTextureObject(&picture, &resource, &sampling, nullptr));
  fetch<<<1, 8>>>(line, picture, cells + 64);
  show_cells("textures", cells + 64);
  SHOW(cudaDestroyTextureObject(line));
  SHOW(cudaDestroyTextureObject(picture));
  SHOW(cudaFreeArray(array));

  void* found = nullptr;
#if CUDART_VERSION >= 12050
  SHOW(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault));
#else
  SHOW(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault));
#endif
  CUtensorMap map{};
  const cuuint64_t sizes[] = {8, 2};
  const cuuint32_t box[] = {4, 2};
  const cuuint32_t steps[] = {1, 1};
  const auto encode = [&](auto function, cuuint64_t stride) {
    return function(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, cells, sizes, &stride, box, steps,
                    CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                    CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  };
  SHOW(encode(cuTensorMapEncodeTiled, 33));
  SHOW(encode(reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found), 32));
  load_tile<<<1, 1>>>(map, cells + 64);
  show_cells("tensor map", cells + 64);
}

void use_device() {
  int value = -1;
  std::size_t limit = 0;
  cudaDeviceProp properties{};
  SHOW(cudaGetDevice(&value));
  SHOW(cudaSetDevice(0));
  SHOW(value);
  SHOW(cudaSetDevice(99));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  SHOW(value);
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 99));
  SHOW(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(properties.l2CacheSize);
  SHOW(cudaDriverGetVersion(&value));
  SHOW(value);
  SHOW(cudaRuntimeGetVersion(&value));
  SHOW(value);
  SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  SHOW(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  SHOW(limit);
  SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferShared));
  std::printf("%s; %s; %s\n", properties.name, cudaGetErrorName(cudaErrorNotReady),
              cudaGetErrorString(cudaErrorInvalidValue));
}

}  // namespace

void vector_add(const int* a, const int* b, int* c, int n) {
  use_memory();
  use_launches();
  use_streams();
  use_textures();
  use_device();
  std::printf("the end\n");
  add<<<1, 256>>>(a, b, c, n);
}
