// The CUDA runtime's functions. All work is done at once, in the order of the calls, whatever its stream.
#pragma once
#include "runtime_types.h"

namespace emu {

enum class Allocation { device, pinned, managed };

cudaError_t allocate(void** pointer, std::size_t bytes, Allocation kind);
cudaError_t release(void* pointer, bool pinned);
// Null, with the error set, when the symbol is no device variable.
char* symbol_address(const void* symbol);
cudaError_t copy_symbol(const void* symbol, void* other, std::size_t bytes, std::size_t offset, bool to_symbol,
                        cudaMemcpyKind kind);
cudaError_t set_attribute(const void* kernel, cudaFuncAttribute attribute, int value);

template <class T>
EMU_INLINE const void* address_of(const T& symbol) {
  return const_cast<const void*>(static_cast<const volatile void*>(__builtin_addressof(symbol)));
}

}  // namespace emu

// Memory

template <class T>
cudaError_t cudaMalloc(T** pointer, std::size_t bytes) {
  return emu::allocate((void**)pointer, bytes, emu::Allocation::device);
}
template <class T>
cudaError_t cudaMallocAsync(T** pointer, std::size_t bytes, cudaStream_t) {
  return cudaMalloc(pointer, bytes);
}
template <class T>
cudaError_t cudaMallocPitch(T** pointer, std::size_t* pitch, std::size_t row_bytes, std::size_t rows) {
  *pitch = (row_bytes + 511) / 512 * 512;
  return cudaMalloc(pointer, *pitch * rows);
}
template <class T>
cudaError_t cudaMallocManaged(T** pointer, std::size_t bytes, unsigned = cudaMemAttachGlobal) {
  return emu::allocate((void**)pointer, bytes, emu::Allocation::managed);
}
template <class T>
cudaError_t cudaMallocHost(T** pointer, std::size_t bytes, unsigned = 0) {
  return emu::allocate((void**)pointer, bytes, emu::Allocation::pinned);
}
template <class T>
cudaError_t cudaHostAlloc(T** pointer, std::size_t bytes, unsigned) {
  return cudaMallocHost(pointer, bytes);
}
inline cudaError_t cudaFree(void* pointer) { return emu::release(pointer, false); }
inline cudaError_t cudaFreeAsync(void* pointer, cudaStream_t) { return cudaFree(pointer); }
inline cudaError_t cudaFreeHost(void* pointer) { return emu::release(pointer, true); }
cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned flags);
cudaError_t cudaHostUnregister(void* pointer);
cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned flags);
template <class T>
cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags) {
  return cudaHostGetDevicePointer((void**)device, host, flags);
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);

inline cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, int, cudaStream_t = nullptr) { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void*, std::size_t, cudaMemLocation, unsigned, cudaStream_t = nullptr) {
  return cudaSuccess;
}

// Copies

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind);
cudaError_t cudaMemset2D(void* to, std::size_t pitch, int byte, std::size_t row_bytes, std::size_t rows);
inline cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                                     std::size_t row_bytes, std::size_t rows, cudaMemcpyKind kind,
                                     cudaStream_t = nullptr) {
  return cudaMemcpy2D(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
}
inline cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int byte, std::size_t row_bytes, std::size_t rows,
                                     cudaStream_t = nullptr) {
  return cudaMemset2D(to, pitch, byte, row_bytes, rows);
}
inline cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t = nullptr) {
  return cudaMemcpy(to, from, bytes, kind);
}
inline cudaError_t cudaMemset(void* to, int byte, std::size_t bytes) { return cudaMemset2D(to, bytes, byte, bytes, 1); }
inline cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t = nullptr) {
  return cudaMemset(to, byte, bytes);
}

// Symbols. As in CUDA, a `const void*` is the symbol's address, and anything else is the symbol itself.

#define EMU_SYMBOL_FUNCTIONS(prefix, Symbol, address)                                                                  \
  prefix cudaError_t cudaMemcpyToSymbol(Symbol symbol, const void* from, std::size_t bytes, std::size_t offset = 0,    \
                                        cudaMemcpyKind kind = cudaMemcpyHostToDevice) {                                \
    return emu::copy_symbol(address, const_cast<void*>(from), bytes, offset, true, kind);                              \
  }                                                                                                                    \
  prefix cudaError_t cudaMemcpyFromSymbol(void* to, Symbol symbol, std::size_t bytes, std::size_t offset = 0,          \
                                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {                              \
    return emu::copy_symbol(address, to, bytes, offset, false, kind);                                                  \
  }                                                                                                                    \
  prefix cudaError_t cudaMemcpyToSymbolAsync(Symbol symbol, const void* from, std::size_t bytes,                       \
                                             std::size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,     \
                                             cudaStream_t = nullptr) {                                                 \
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);                                                      \
  }                                                                                                                    \
  prefix cudaError_t cudaMemcpyFromSymbolAsync(void* to, Symbol symbol, std::size_t bytes, std::size_t offset = 0,     \
                                               cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t = nullptr) { \
    return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);                                                      \
  }                                                                                                                    \
  prefix cudaError_t cudaGetSymbolAddress(void** pointer, Symbol symbol) {                                             \
    *pointer = emu::symbol_address(address);                                                                           \
    return *pointer == nullptr ? cudaErrorInvalidSymbol : cudaSuccess;                                                 \
  }

EMU_SYMBOL_FUNCTIONS(inline, const void*, symbol)
EMU_SYMBOL_FUNCTIONS(template <class T>, const T&, emu::address_of(symbol))

// Streams and events

cudaError_t cudaStreamCreate(cudaStream_t* stream);
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) { return cudaStreamCreate(stream); }
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return cudaStreamCreate(stream);
}
inline cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  *least = *greatest = 0;
  return cudaSuccess;
}
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaStreamQuery(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }
inline cudaError_t cudaLaunchHostFunc(cudaStream_t, void (*function)(void*), void* data) {
  function(data);
  return cudaSuccess;
}
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = cudaEventDefault);
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
cudaError_t cudaEventDestroy(cudaEvent_t event);
inline cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
inline cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }

// Errors and the device

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t code);
const char* cudaGetErrorString(cudaError_t code);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaRuntimeGetVersion(int* version);
inline cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }
extern "C" cudaError_t cudaDeviceReset();
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }

// Kernels

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute attribute, int value) {
  return emu::set_attribute((const void*)kernel, attribute, value);
}
template <class Kernel>
cudaError_t cudaFuncSetCacheConfig(Kernel*, cudaFuncCache) {
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int threads, std::size_t) {
  *blocks = threads < 64 ? 16 : 1024 / threads;
  return cudaSuccess;
}
template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, Kernel, std::size_t = 0, int limit = 0) {
  *threads = limit > 0 && limit < 256 ? limit : 256;
  *blocks = cudaDeviceProp().multiProcessorCount * 1024 / *threads;
  return cudaSuccess;
}
