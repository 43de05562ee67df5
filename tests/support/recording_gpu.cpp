// A GPU that is none: the CUDA runtime and driver, the grader's own kernels and CUPTI, as the GPU process uses them.
//
// Its memory is the host's and is checked by nothing, so that AddressSanitizer sees any pointer that gets through. Like
// the driver, it hands freed memory out again as it was left. A launch goes by the kernel's name:
//
//   add     adds two vectors       fault   loses the context       hang    never ends       shown   is printed
//
// A kernel lasts 10 ns for each thread of a block, and a copy 1 µs. The grader's own kernels last 1 ms.
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <utility>

#include "grader/runner/activity.h"
#include "grader/runner/cuda/gpu_clock.h"
#include "grader/runner/cuda/kernels.h"

// NOLINTBEGIN(readability-identifier-naming): these names are NVIDIA's.
struct CUstream_st {
  unsigned flags = 0;
  std::uint64_t busy_until_ns = 0;
};
struct CUevent_st {
  std::uint64_t at_ns = 0;
};
struct cudaArray {
  std::size_t width;
};
struct CUfunc_st {
  std::string name;
};
struct CUmod_st {
  std::map<std::string, CUfunc_st> kernels;
  std::map<std::string, std::vector<char>> variables;  // each has 8 bytes
};
// NOLINTEND(readability-identifier-naming)

namespace {

using namespace warplab;

constexpr std::size_t all_memory = std::size_t{1} << 28;

struct Pretended {
  std::map<void*, std::size_t> allocated;
  std::multimap<std::size_t, void*> freed;
  bool has_module = false;
  std::vector<Activity> activities;
  CUstream_st default_stream;
  std::uint64_t now_ns = 0;
  std::uint64_t idle_at_ns = 0;
  std::uint32_t launches = 0;
  cudaError_t lasting = cudaSuccess;
  bool hangs = false;
};

Pretended& pretended = *new Pretended;

CUstream_st& queue_of(cudaStream_t stream) {
  return reinterpret_cast<std::uintptr_t>(stream) <= 2 ? pretended.default_stream : *stream;
}

cudaError_t occupy(cudaStream_t stream, std::uint64_t ns, Activity::Is is = Activity::Is::copy_or_set) {
  const std::uint64_t start = std::max(pretended.now_ns, queue_of(stream).busy_until_ns);
  pretended.activities.push_back({start, start + ns, is, ++pretended.launches});
  queue_of(stream).busy_until_ns = start + ns;
  pretended.idle_at_ns = std::max(pretended.idle_at_ns, start + ns);
  return pretended.lasting;
}

void own_kernel(Activity::Is is = Activity::Is::kernel) { occupy(nullptr, 1'000'000, is); }

template <class Value>
cudaError_t give(Value* to, Value value) {
  *to = value;
  return cudaSuccess;
}

template <class Value>
Value argument(void** arguments, int index) {
  Value value{};
  std::copy_n(static_cast<const char*>(arguments[index]), sizeof(Value),
              reinterpret_cast<char*>(&value));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

CUresult launch(const char* spelling, CUfunction kernel, const CUlaunchConfig& shape, void** arguments) {
  if (shape.blockDimX > 1024) return CUDA_ERROR_INVALID_VALUE;
  const auto is = [&](const char* part) { return kernel->name.find(part) != std::string::npos; };
  if (is("shown")) {
    std::printf("%s launch of %ux%ux%u blocks of %ux%ux%u, %u bytes, stream flags %u, %u attributes: %c %g %d\n",
                spelling, shape.gridDimX, shape.gridDimY, shape.gridDimZ, shape.blockDimX, shape.blockDimY,
                shape.blockDimZ, shape.sharedMemBytes, queue_of(shape.hStream).flags, shape.numAttrs,
                argument<char>(arguments, 0), argument<double>(arguments, 1),
                argument<std::array<int, 300>>(arguments, 2).back());
  }
  for (int index = 0; is("add") && index < argument<int>(arguments, 3); ++index)
    argument<int*>(arguments, 2)[index] = argument<int*>(arguments, 0)[index] + argument<int*>(arguments, 1)[index];
  if (is("fault")) pretended.lasting = cudaErrorIllegalAddress;
  pretended.hangs = pretended.hangs || is("hang");
  occupy(shape.hStream, 10 * shape.blockDimX * shape.blockDimY * shape.blockDimZ,
         is("warplab_marker") ? Activity::Is::marker : Activity::Is::kernel);
  return CUDA_SUCCESS;
}

template <class Value>
CUresult tell(Value* to, Value value) {
  *to = value;
  return CUDA_SUCCESS;
}

// Each is given with its own type, so that the compiler checks it.
#define PRETEND(name, ...) \
  { #name, reinterpret_cast < void*>(static_cast <decltype(&name)>(__VA_ARGS__)) }

const std::map<std::string, void*> driver{
    PRETEND(cuModuleLoadData,
            [](CUmodule* module, const void*) {
              return std::exchange(pretended.has_module, true) ? CUDA_ERROR_NOT_PERMITTED : tell(module, new CUmod_st);
            }),
    PRETEND(cuModuleUnload,
            [](CUmodule module) {
              delete module;
              return tell(&pretended.has_module, false);
            }),
    PRETEND(cuModuleGetFunction, [](CUfunction* kernel, CUmodule module,
                                    const char* name) { return tell(kernel, &(module->kernels[name] = {name})); }),
    PRETEND(cuModuleGetGlobal,
            [](CUdeviceptr* start, std::size_t* bytes, CUmodule module, const char* name) {
              module->variables[name].resize(*bytes = 8);
              return tell(start, reinterpret_cast<CUdeviceptr>(module->variables[name].data()));
            }),
    PRETEND(cuLaunchKernelEx, [](const CUlaunchConfig* shape, CUfunction kernel, void** arguments,
                                 void**) { return launch("plain", kernel, *shape, arguments); }),
    PRETEND(cuLaunchCooperativeKernel,
            [](CUfunction kernel, unsigned x, unsigned y, unsigned z, unsigned u, unsigned v, unsigned w,
               unsigned shared, CUstream stream, void** arguments) {
              return launch("cooperative", kernel, {x, y, z, u, v, w, shared, stream, nullptr, 0}, arguments);
            }),
    PRETEND(cuFuncGetAttribute, [](int* value, CUfunction_attribute, CUfunction) { return tell(value, 64); }),
    PRETEND(cuFuncSetAttribute, [](CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }),
    PRETEND(cuFuncSetCacheConfig, [](CUfunction, CUfunc_cache) { return CUDA_SUCCESS; }),
    PRETEND(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
            [](int* blocks, CUfunction, int, std::size_t, unsigned) { return tell(blocks, 1); }),
    PRETEND(cuOccupancyAvailableDynamicSMemPerBlock,
            [](std::size_t* bytes, CUfunction, int, int) { return tell<std::size_t>(bytes, 49152); }),
    PRETEND(cuOccupancyMaxActiveClusters,
            [](int* clusters, CUfunction, const CUlaunchConfig*) { return tell(clusters, 1); }),
    PRETEND(cuOccupancyMaxPotentialClusterSize,
            [](int* size, CUfunction, const CUlaunchConfig*) { return tell(size, 1); })};

class RecordedClock : public GpuClock {
 public:
  int forget() override { return count_kernels(std::exchange(pretended.activities, {})); }
  Reading read() override {
    const Tally tally = tally_call(std::exchange(pretended.activities, {}));
    return {{.busy_us = 1e-3 * static_cast<double>(tally.busy_ns), .clock = DeviceClock::cupti}, tally.kernels_before};
  }
};

}  // namespace

namespace warplab {

void shrink_cupti_buffers() {}
std::unique_ptr<GpuClock> make_cupti_clock() { return std::make_unique<RecordedClock>(); }

void move_keys(Key* from, Key* to) {
  for (int index = 0; index < max_buffers; ++index) to[index] = std::exchange(from[index], 0);
  own_kernel();
}

void draw_on_device(void* buffer, std::size_t bytes, Type type, const Fill& fill, const Key* key) {
  for (std::size_t word = 0; 8 * word < bytes; ++word) {
    static_cast<std::uint64_t*>(buffer)[word] =
        visit_type(type, [&](auto element) { return draw_word<decltype(element)>(fill, *key, word); });
  }
  own_kernel();
}

void read_through(void* /*memory*/, std::size_t /*bytes*/) { own_kernel(); }
void launch_marker(Key* /*keys*/) { own_kernel(Activity::Is::marker); }

void gather(const void* buffer, std::size_t element_bytes, const Positions& positions, std::uint64_t* values) {
  for (const std::int64_t position : positions)
    std::memcpy(values++, static_cast<const std::byte*>(buffer) + position * element_bytes, element_bytes);
  own_kernel();
}

}  // namespace warplab

extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  if (bytes > all_memory) return cudaErrorMemoryAllocation;
  const auto freed = pretended.freed.extract(bytes);
  *pointer = freed ? freed.mapped() : std::calloc(1, bytes);
  pretended.allocated[*pointer] = bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  pretended.freed.emplace(pretended.allocated.at(pointer), pointer);
  pretended.allocated.erase(pointer);
  if (pretended.freed.size() > 100) std::free(pretended.freed.extract(std::prev(pretended.freed.end())).mapped());
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned) { return cudaMalloc(pointer, bytes); }
cudaError_t cudaFreeHost(void* pointer) { return cudaFree(pointer); }
cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) { return give(available, *total = all_memory); }

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind, cudaStream_t stream) {
  for (std::size_t row = 0; row < height; ++row)
    std::memmove(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, width);
  return occupy(stream, 1000);
}
cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t width,
                         std::size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, nullptr);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, 0, from, 0, bytes, 1, kind, stream);
}
cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}

cudaError_t cudaMemset2DAsync(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height,
                              cudaStream_t stream) {
  for (std::size_t row = 0; row < height; ++row) std::memset(static_cast<char*>(pointer) + row * pitch, value, width);
  return occupy(stream, 1000);
}
cudaError_t cudaMemset2D(void* pointer, std::size_t pitch, int value, std::size_t width, std::size_t height) {
  return cudaMemset2DAsync(pointer, pitch, value, width, height, nullptr);
}
cudaError_t cudaMemsetAsync(void* pointer, int value, std::size_t bytes, cudaStream_t stream) {
  return cudaMemset2DAsync(pointer, 0, value, bytes, 1, stream);
}
cudaError_t cudaMemset(void* pointer, int value, std::size_t bytes) {
  return cudaMemsetAsync(pointer, value, bytes, nullptr);
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult*) {
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long,
                                    cudaDriverEntryPointQueryResult*) {
#endif
  return give(function, driver.at(name));
}

// The GPU then stands idle for 0.1 ms.
cudaError_t cudaDeviceSynchronize() {
  while (pretended.hangs) pause();
  pretended.now_ns = std::max(pretended.now_ns, pretended.idle_at_ns) + 100'000;
  return pretended.lasting;
}
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) {
  return give(stream, new CUstream_st{flags});
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return queue_of(stream).busy_until_ns > pretended.now_ns ? cudaErrorNotReady : cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return cudaStreamQuery(stream) == cudaSuccess ? cudaSuccess : cudaDeviceSynchronize();
}
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID, const cudaStreamAttrValue*) {
  return cudaStreamSynchronize(stream);
}
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return give(&queue_of(stream).busy_until_ns, std::max(queue_of(stream).busy_until_ns, event->at_ns));
}
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { return give(least, 5 + (*greatest = -5)); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return give(event, new CUevent_st); }
cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return give(&event->at_ns, std::max(pretended.now_ns, queue_of(stream).busy_until_ns));
}
cudaError_t cudaEventQuery(cudaEvent_t event) {
  return event->at_ns > pretended.now_ns ? cudaErrorNotReady : cudaSuccess;
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return cudaEventQuery(event) == cudaSuccess ? cudaSuccess : cudaDeviceSynchronize();
}
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return give(milliseconds, 1e-6F * static_cast<float>(end->at_ns - start->at_ns));
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc*, std::size_t width, std::size_t,
                            unsigned) {
  return give(array, new cudaArray{width});
}
cudaError_t cudaFreeArray(cudaArray_t array) {
  delete array;
  return cudaSuccess;
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, std::size_t, std::size_t, const void* from, std::size_t pitch,
                                     std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  std::string row(width, '\0');
  return array->width == 0 ? cudaErrorInvalidValue
                           : cudaMemcpy2DAsync(row.data(), 0, from, pitch, width, height, kind, stream);
}
cudaError_t cudaMemcpy2DToArray(cudaArray_t array, std::size_t x, std::size_t y, const void* from, std::size_t pitch,
                                std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2DToArrayAsync(array, x, y, from, pitch, width, height, kind, nullptr);
}
cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc*, const cudaResourceViewDesc*) {
  if (resource->resType == cudaResourceTypeArray && resource->res.array.array->width == 0) return cudaErrorInvalidValue;
  return give<cudaTextureObject_t>(texture, ++pretended.launches);
}
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t) { return cudaSuccess; }
CUresult cuTensorMapEncodeTiled(CUtensorMap* map, CUtensorMapDataType, cuuint32_t rank, void*, const cuuint64_t* sizes,
                                const cuuint64_t*, const cuuint32_t*, const cuuint32_t*, CUtensorMapInterleave,
                                CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill) {
  std::copy_n(sizes, rank, map->opaque);
  return CUDA_SUCCESS;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  return give(value, attribute == cudaDevAttrL2CacheSize ? 4096 : 4);
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return give(&properties->multiProcessorCount, 4);
}
cudaError_t cudaDeviceGetLimit(std::size_t* value, cudaLimit) { return give<std::size_t>(value, 1024); }
cudaError_t cudaDeviceSetLimit(cudaLimit, std::size_t) { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t) { return "a name"; }
const char* cudaGetErrorString(cudaError_t) { return "a pretended error"; }
}
