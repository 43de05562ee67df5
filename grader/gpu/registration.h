// The runtime's functions that nvcc's own code calls, as the toolkit's crt/host_runtime.h declares them.
#pragma once
#include <cstddef>

namespace warplab::gpu {

void** register_binary(void* wrapper) asm("__cudaRegisterFatBinary");
void end_binary(void** binary) asm("__cudaRegisterFatBinaryEnd");
void unregister_binary(void** binary) asm("__cudaUnregisterFatBinary");
void register_kernel(void** binary, const void* stub, const char* device_name, const char* name, int thread_limit = -1,
                     void* thread = nullptr, void* block = nullptr, void* block_size = nullptr,
                     void* grid_size = nullptr, int* warp_size = nullptr) asm("__cudaRegisterFunction");
void register_variable(void** binary, const void* shadow, const char* device_name, const char* name, int external,
                       std::size_t bytes, int constant, int global = 0) asm("__cudaRegisterVar");

}  // namespace warplab::gpu
