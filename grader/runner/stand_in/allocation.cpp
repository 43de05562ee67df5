#include <sys/mman.h>

#include "grader/runner/stand_in/addresses.h"
#include "grader/runner/stand_in/device_link.h"

namespace warplab::stand_in {
namespace {

constexpr std::size_t pitch_alignment = 512;  // as the real runtime has it

cudaError_t free_on_device(void* pointer, cudaStream_t stream, orders::Waiting waiting) {
  const cudaError_t code = ask(orders::Free{number_of(pointer), number_of(stream), waiting}).code;
  if (code == cudaSuccess) forget_memory(Memory::device, pointer);
  return code;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const cudaError_t code = ask_for(pointer, orders::Allocate{bytes});
  if (code == cudaSuccess) note_memory(Memory::device, *pointer, bytes);
  return code;
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width, std::size_t height) {
  if (pitch == nullptr) return refuse(cudaErrorInvalidValue);
  const std::size_t row = (width + pitch_alignment - 1) / pitch_alignment * pitch_alignment;
  std::size_t bytes = 0;
  if (row < width || __builtin_mul_overflow(row, height, &bytes)) return refuse(cudaErrorMemoryAllocation);
  *pitch = bytes == 0 ? 0 : row;
  return cudaMalloc(pointer, bytes);
}

cudaError_t cudaFree(void* pointer) { return free_on_device(pointer, nullptr, orders::Waiting::synchronous); }

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return free_on_device(pointer, stream, orders::Waiting::asynchronous);
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  std::array<std::size_t, 2> both{};
  const cudaError_t code = ask_for(&both, orders::MemoryInfo{});
  if (available != nullptr) *available = both[0];
  if (total != nullptr) *total = both[1];
  return code;
}

// It is ordinary memory, which serves for copies. A file whose kernel is given its address gets the real runtime.
cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned /*flags*/) {
  if (pointer == nullptr) return refuse(cudaErrorInvalidValue);
  *pointer = nullptr;
  if (bytes == 0) return cudaSuccess;
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return refuse(cudaErrorMemoryAllocation);
  note_memory(Memory::pinned, memory, bytes);
  *pointer = memory;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) { return cudaHostAlloc(pointer, bytes, 0); }

cudaError_t cudaFreeHost(void* pointer) {
  if (pointer == nullptr) return cudaSuccess;
  const std::optional<std::size_t> bytes = forget_memory(Memory::pinned, pointer);
  if (!bytes) return refuse(cudaErrorInvalidValue);
  munmap(pointer, *bytes);
  return cudaDeviceSynchronize();
}
}

}  // namespace warplab::stand_in
