#include "grader/runner/stand_in/module.h"

#include <map>

#include "grader/runner/stand_in/addresses.h"
#include "grader/runner/stand_in/device_link.h"

namespace warplab::stand_in {
namespace {

// It is filled by a static constructor, and only read afterwards.
struct Registry {
  std::map<const void*, orders::Handle> handles;
  orders::Handle declared = 0;

  void add(const void* address) { handles[address] = ++declared; }
  orders::Handle find(const void* address) const { return handles.contains(address) ? handles.at(address) : 0; }
};

Registry& kernels() {
  static Registry& one = *new Registry;
  return one;
}

Registry& variables() {
  static Registry& one = *new Registry;
  return one;
}

}  // namespace

orders::Handle kernel_at(const void* stub) { return kernels().find(stub); }

orders::Handle variable_at(const void* shadow) { return variables().find(shadow); }

// The device code that nvcc hands over here is not used. The device gets it from the judge.
void** register_binary(void* wrapper) asm("__cudaRegisterFatBinary");
void end_binary(void** binary) asm("__cudaRegisterFatBinaryEnd");
void unregister_binary(void** binary) asm("__cudaUnregisterFatBinary");
void register_kernel(void** binary, const void* stub, const char* unused,
                     const char* name) asm("__cudaRegisterFunction");
void register_variable(void** binary, const void* shadow, const char* unused,
                       const char* name) asm("__cudaRegisterVar");

void** register_binary(void* wrapper) { return static_cast<void**>(wrapper); }

void end_binary(void** /*binary*/) {}

void unregister_binary(void** /*binary*/) {}

void register_kernel(void** /*binary*/, const void* stub, const char* /*unused*/, const char* name) {
  kernels().add(stub);
  tell(orders::DeclareKernel{}, name);
}

void register_variable(void** /*binary*/, const void* shadow, const char* /*unused*/, const char* name) {
  variables().add(shadow);
  tell(orders::DeclareVariable{}, name);
}

extern "C" {

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  if (pointer == nullptr) return refuse(cudaErrorInvalidValue);
  orders::Range range{};
  const cudaError_t code = ask_for(&range, orders::FindVariable{variable_at(symbol)});
  if (code != cudaSuccess) return code;
  std::memcpy(static_cast<void*>(pointer), &range.address, sizeof range.address);
  note_memory(Memory::device, *pointer, range.bytes);
  return code;
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  if (bytes == nullptr) return refuse(cudaErrorInvalidValue);
  orders::Range range{};
  const cudaError_t code = ask_for(&range, orders::FindVariable{variable_at(symbol)});
  if (code == cudaSuccess) *bytes = range.bytes;
  return code;
}
}

}  // namespace warplab::stand_in
