#include "grader/runner/emulated/module.h"

#include <sys/mman.h>

#include <cstring>
#include <map>

#include "grader/protocol/arena.h"
#include "grader/runner/emulated/allocation.h"
#include "grader/runner/stand_in/module.h"

// Our headers have clang put the shadows of __managed__ variables into this section. The runner is linked last, so with
// this page at the section's end they lie on pages of their own, which can be guarded.
extern char first_managed_byte asm("__start_cuda_managed");
alignas(warplab::Layout::page) [[gnu::section("cuda_managed")]] char managed_end[warplab::Layout::page];

namespace warplab::emulated {
namespace {

struct Registered {
  std::size_t modules = 0;  // they register in the order in which they were linked
  std::map<Handle, HostKernel> kernels;
  std::map<Handle, Region*> variables;
};

bool is_name_of_variable(std::uint64_t address) {
  if (msync(reinterpret_cast<void*>(address - address % Layout::page), Layout::page, MS_ASYNC) != 0) return false;
  const auto* const text = reinterpret_cast<const char*>(address);
  const std::string_view given(text, strnlen(text, Layout::page - address % Layout::page));
  for (const auto& [handle, region] : the<Registered>().variables) {
    if (region->name == given) return true;
  }
  return false;
}

const char* why_no_symbol(std::uint64_t address) {
  if (variable_with_shadow_at(address) != nullptr || emulator::Memory::is_device_address(address))
    return "give the __device__ or __constant__ variable itself, and any offset as an argument of its own.";
  if (is_name_of_variable(address))
    return "give the __device__ or __constant__ variable itself, and not its name in quotes.";
  return "the symbol is the host's: is it taken with &, hidden by a local of the same name, or not declared __device__ "
         "or __constant__?";
}

}  // namespace

HostKernel& kernel_of(Handle handle) {
  refuse_unless(the<Registered>().kernels.contains(handle), cudaErrorInvalidDeviceFunction,
                "the function is not a kernel.");
  HostKernel& kernel = the<Registered>().kernels.at(handle);
  if (kernel.decoded == nullptr) in_engine([&] { kernel.decoded = engine().kernel(kernel.symbol, kernel.module); });
  refuse_unless(kernel.decoded != nullptr, cudaErrorInvalidDeviceFunction,
                "the device code lacks this kernel. Does its launch depend on __CUDA_ARCH__?");
  return kernel;
}

Region& variable_of(Handle handle) {
  if (!the<Registered>().variables.contains(handle)) throw Refused{cudaErrorInvalidSymbol, why_no_symbol(handle)};
  return *the<Registered>().variables.at(handle);
}

const Region* variable_with_shadow_at(std::uint64_t address) {
  const auto& variables = the<Registered>().variables;
  auto after = variables.upper_bound(address);
  if (after == variables.begin()) return nullptr;
  const auto& [shadow, region] = *--after;
  return !region->on_host() && address - shadow < region->bytes ? region : nullptr;
}

// The device code that the compiler hands over here is not used. The engine reads the PTX.
void** register_binary(void* wrapper) asm("__cudaRegisterFatBinary");
void end_binary(void** binary) asm("__cudaRegisterFatBinaryEnd");
void unregister_binary(void** binary) asm("__cudaUnregisterFatBinary");
char initialize_module(void** binary) asm("__cudaInitModule");
void register_kernel(void** binary, const void* stub, const char* unused,
                     const char* name) asm("__cudaRegisterFunction");
void register_variable(void** binary, void* shadow, const char* unused, const char* name) asm("__cudaRegisterVar");
// nvcc's host code reaches a __managed__ variable through a pointer.
void register_managed(void** binary, void** pointer, const char* unused,
                      const char* name) asm("__cudaRegisterManagedVar");

void** register_binary(void* wrapper) {
  ++the<Registered>().modules;
  return static_cast<void**>(wrapper);
}

void end_binary(void** /*binary*/) {}

void unregister_binary(void** /*binary*/) {}

char initialize_module(void** /*binary*/) { return 1; }

void register_kernel(void** /*binary*/, const void* stub, const char* /*unused*/, const char* name) {
  the<Registered>().kernels.insert({number_of(stub), {name, the<Registered>().modules - 1}});
}

void register_variable(void** /*binary*/, void* shadow, const char* /*unused*/, const char* name) {
  attempt([&] {
    const std::size_t module = the<Registered>().modules - 1;
    const bool managed = number_of(shadow) >= number_of(&first_managed_byte) && shadow < managed_end;
    Region* const region = managed ? engine().place_variable(name, module, static_cast<std::byte*>(shadow))
                                   : engine().variable(name, module);
    if (region != nullptr) the<Registered>().variables[number_of(shadow)] = region;
    if (managed) note_host_shares_memory();
  });
}

void register_managed(void** /*binary*/, void** pointer, const char* /*unused*/, const char* name) {
  attempt([&] {
    Region* const region = engine().variable(name, the<Registered>().modules - 1);
    if (region == nullptr) return;
    *pointer = region->data;
    the<Registered>().variables[region->address] = region;
    note_host_shares_memory();
  });
}

extern "C" {

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return give(pointer, [&] { return reinterpret_cast<void*>(variable_of(number_of(symbol)).address); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return give(bytes, [&] { return variable_of(number_of(symbol)).bytes; });
}
}

}  // namespace warplab::emulated

namespace warplab::stand_in {

orders::Handle kernel_at(const void* stub) { return number_of(stub); }

orders::Handle variable_at(const void* shadow) { return number_of(shadow); }

}  // namespace warplab::stand_in
