#include "grader/runner/cuda/errors.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <string>

#include "common/cuda_check.h"
#include "grader/runner/backend.h"
#include "grader/runner/launch_limits.h"
#include "grader/runner/report.h"

// nvcc turns <<<…>>> into a call of this function. The linker's --wrap sends that call to us first, so a refused
// launch is seen, with its line, even if the student clears the error.
unsigned watch_launch(dim3 grid, dim3 block, std::size_t shared,
                      void* stream) asm("__wrap___cudaPushCallConfiguration");
unsigned push_launch(dim3 grid, dim3 block, std::size_t shared, void* stream) asm("__real___cudaPushCallConfiguration");

namespace warplab {
namespace {

struct Launches {
  std::uint64_t last_address = 0;
  std::size_t last_shared_bytes = 0;
  bool one_site = true;
  bool refused = false;
} launches;

Kind kind_of(cudaError_t code) {
  switch (code) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
      return Kind::out_of_bounds;
    case cudaErrorMisalignedAddress:
      return Kind::misaligned;
    case cudaErrorInvalidConfiguration:
    case cudaErrorLaunchOutOfResources:
      return Kind::launch_failed;
    case cudaErrorMemoryAllocation:
      return Kind::out_of_memory;
    default:
      return Kind::cuda_error;
  }
}

Fault fault_from(cudaError_t code, const std::string& message) {
  constexpr std::size_t default_shared_limit = std::size_t{48} * 1024;
  Fault fault{kind_of(code), {message}};
  if (code == cudaErrorInvalidValue && launches.last_shared_bytes > default_shared_limit) {
    fault = {Kind::launch_failed,
             {std::to_string(launches.last_shared_bytes) + " bytes of dynamic shared memory are past the limit"},
             {"a block gets 48 KiB, unless cudaFuncSetAttribute has raised that."}};
  }
  if (launches.one_site && fault.kind != Kind::cuda_error) fault.site.addresses[0] = launches.last_address;
  return fault;
}

// With this, the judge can tell whether an address that compute-sanitizer names is host memory.
void save_memory_map() {
  const char* const file = std::getenv("WARPLAB_MEMORY_MAP");
  if (file != nullptr) std::ofstream(file) << std::ifstream("/proc/self/maps").rdbuf();
}

// delete ends in the same function.
bool lies_in_free(std::uint64_t instruction) {
  Dl_info symbol{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return dladdr(reinterpret_cast<void*>(instruction), &symbol) != 0 && symbol.dli_saddr == dlsym(RTLD_NEXT, "free");
}

}  // namespace

void begin_student_call() { launches = {}; }

void await_student_work() {
  const cudaError_t lasting = cudaDeviceSynchronize();
  if (lasting != cudaSuccess) {
    save_memory_map();
    report_fatal_fault(fault_from(lasting, std::string("a kernel failed: ") + cudaGetErrorString(lasting)));
  }
  const cudaError_t last = cudaGetLastError();
  if (last == cudaSuccess || last == cudaErrorNotReady || launches.refused) return;
  Fault fault = fault_from(last, std::string("a launch or CUDA call failed unnoticed: ") + cudaGetErrorString(last));
  if (fault.hint.view().empty()) fault.hint = {"wrap your CUDA calls in WARPLAB_CUDA_CHECK to see which."};
  report_fault(fault);
}

// free reads the bytes before its argument. Before pinned memory these are reserved by the driver, as the device's are.
void annotate_crash(Fault& fault) {
  const bool bad_access = fault.kind == Kind::host_pointer || fault.kind == Kind::out_of_bounds;
  if (!bad_access || !lies_in_free(fault.site.addresses[0])) return;
  fault = {Kind::crash,
           {"free or delete is given memory that is not from malloc or new, or is already freed"},
           {"memory from cudaMallocHost goes back with cudaFreeHost, and memory from cudaMalloc with cudaFree."},
           fault.site};
}

void report_backend_exception() {
  try {
    throw;
  } catch (const CudaError& error) {
    save_memory_map();
    Fault fault = fault_from(error.code, error.what());
    fault.site.location = {std::string(error.file) + ":" + std::to_string(error.line)};
    report_fatal_fault(fault);
  } catch (...) {
    return;
  }
}

}  // namespace warplab

unsigned watch_launch(dim3 grid, dim3 block, std::size_t shared, void* stream) {
  using warplab::launches;
  const std::uint64_t address = reinterpret_cast<std::uint64_t>(__builtin_return_address(0)) - 1;
  if (launches.last_address != 0 && launches.last_address != address) launches.one_site = false;
  launches.last_address = address;
  launches.last_shared_bytes = shared;
  warplab::count_launch({block.x, block.y, block.z});
  auto refusal = warplab::refusal_of({grid.x, grid.y, grid.z}, {block.x, block.y, block.z});
  if (refusal && !std::exchange(launches.refused, true)) {
    refusal->site.addresses[0] = address;
    warplab::report_fault(*refusal);
  }
  return push_launch(grid, block, shared, stream);
}
