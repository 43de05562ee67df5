// Uses what the emulated device has beyond the forwarded calls. It prints each line whose claim is false.
#include <cuda_profiler_api.h>

#include <cstdio>
#include <thread>
#include <vector>

#define CLAIM(...) ((__VA_ARGS__) ? 0 : printf("line %d\n", __LINE__))
#define FAILS(code, ...) CLAIM((__VA_ARGS__) == code && cudaGetLastError() == code)

__managed__ int start = 40;
__device__ int table[4] = {1, 2, 3, 4};

__global__ void add_to(int* p) { atomicAdd(p, start + table[1]); }

__global__ void __launch_bounds__(128) use_shared(int* out) {
  extern __shared__ int cells[];
  cells[20000] = 5;
  *out = cells[20000];
}

__global__ void fetch(cudaTextureObject_t texture, float* out) { *out = tex3D<float>(texture, 2.5F, 1.5F, 1.5F); }

__device__ __noinline__ bool find(int& value) {
  if (threadIdx.x == 0) value = 3;
  return threadIdx.x == 0;
}

// The compiler loads `value` whether or not it has been set, which is no fault of the program's.
__global__ void keep_if_found(int* out) {
  int value;
  out[threadIdx.x] = find(value) ? value : -1;
}

void use_host_memory() {
  int* managed;
  CLAIM(cudaMallocManaged(&managed, sizeof(int)) == cudaSuccess);
  *managed = 0;
  start += 10;
  std::vector<std::thread> threads;
  for (int i = 0; i < 4; ++i) threads.emplace_back([=] { add_to<<<1, 2>>>(managed); });
  for (std::thread& thread : threads) thread.join();
  add_to<<<1, 1>>>(&start);
  cudaDeviceSynchronize();
  CLAIM(*managed == 8 * 52 && start == 102);

  int *pinned, *mapped;
  cudaHostAlloc(&pinned, sizeof(int), cudaHostAllocMapped);
  CLAIM(cudaHostGetDevicePointer(&mapped, pinned, 0) == cudaSuccess);
  *pinned = 1;
  add_to<<<1, 1>>>(mapped);
  cudaDeviceSynchronize();
  CLAIM(*pinned == 105);
  FAILS(cudaErrorInvalidValue, cudaFree(pinned));
  FAILS(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(pinned, 4, 0));
  FAILS(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(&threads));

  const auto type_of = [](const void* pointer) {
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, pointer);
    return attributes.type;
  };
  void* variable;
  cudaGetSymbolAddress(&variable, table);
  keep_if_found<<<1, 4>>>(static_cast<int*>(variable));
  CLAIM(type_of(managed) == cudaMemoryTypeManaged && type_of(pinned) == cudaMemoryTypeHost);
  CLAIM(type_of(variable) == cudaMemoryTypeDevice && type_of(&threads) == cudaMemoryTypeUnregistered);
  CLAIM(cudaDeviceReset() == cudaSuccess);
  FAILS(cudaErrorInvalidValue, cudaFree(managed));
}

void use_volumes() {
  float values[2][3][4], back[2][3][4] = {};
  for (int i = 0; i < 24; ++i) values[i / 12][i / 4 % 3][i % 4] = i;
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(16, 3, 2));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(values, 16, 4, 3);
  copy.dstPtr = volume;
  copy.extent = make_cudaExtent(16, 3, 2);
  copy.kind = cudaMemcpyDefault;
  CLAIM(cudaMemcpy3D(&copy) == cudaSuccess && volume.pitch == 512);
  cudaMemset3D(volume, 0, make_cudaExtent(8, 1, 2));
  copy.srcPtr = volume;
  copy.dstPtr = make_cudaPitchedPtr(back, 16, 4, 3);
  cudaMemcpy3D(&copy);
  CLAIM(back[1][0][1] == 0 && back[1][0][2] == 14 && back[1][2][3] == 23);

  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  copy.dstPtr = {};
  copy.extent = make_cudaExtent(4, 3, 2);
  cudaMalloc3DArray(&copy.dstArray, &format, copy.extent);
  cudaMemcpy3D(&copy);
  cudaResourceDesc resource = {};
  resource.res.array.array = copy.dstArray;
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  fetch<<<1, 1>>>(texture, static_cast<float*>(volume.ptr));
  cudaMemcpy(back, volume.ptr, sizeof(float), cudaMemcpyDeviceToHost);
  CLAIM(back[0][0][0] == 18);
}

// The figures are those of NVIDIA's guide for compute capability 8.0.
void ask_the_card() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  CLAIM(card.major == 8 && card.minor == 0 && card.sharedMemPerBlockOptin == 163 * 1024);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, use_shared);
  CLAIM(attributes.maxThreadsPerBlock == 128);
  FAILS(cudaErrorInvalidValue, cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 170000));
  CLAIM(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 81000) == cudaSuccess);
  int blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 128, 81000);
  CLAIM(blocks == 2);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add_to, 256, 0);
  CLAIM(blocks == 8);
  use_shared<<<1, 1, 81000>>>(&start);
  cudaDeviceSynchronize();
  CLAIM(start == 5);
  void* huge;
  FAILS(cudaErrorMemoryAllocation, cudaMalloc(&huge, size_t(-4)));
  FAILS(cudaErrorInvalidDevice, cudaSetDevice(1));
  FAILS(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
}

int main() {
  CLAIM(cudaProfilerStart() == cudaSuccess);
  use_host_memory();
  use_volumes();
  ask_the_card();
  printf("the end\n");
}
