#include "grader/runner/emulated/errors.h"

#include <map>

#include "common/cuda_check.h"
#include "grader/runner/backend.h"
#include "grader/runner/emulated/faults.h"
#include "grader/runner/report.h"

namespace emu {
namespace {

cudaError_t last_error = cudaSuccess;
Fault last_fault;
bool launch_refused = false;

std::pair<const char*, const char*> name_and_text(cudaError_t code) {
#define EMU_ERROR(name, text) \
  {                           \
    name, { #name, text }     \
  }
  static const std::map<cudaError_t, std::pair<const char*, const char*>> errors{
      EMU_ERROR(cudaSuccess, "no error"),
      EMU_ERROR(cudaErrorInvalidValue, "invalid argument"),
      EMU_ERROR(cudaErrorMemoryAllocation, "out of memory"),
      EMU_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
      EMU_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
      EMU_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
      EMU_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
      EMU_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
      EMU_ERROR(cudaErrorHostMemoryAlreadyRegistered, "the memory is already registered"),
      EMU_ERROR(cudaErrorHostMemoryNotRegistered, "the memory is not registered")};
  return errors.contains(code) ? errors.at(code) : std::pair{"cudaErrorUnknown", "unknown error"};
}

}  // namespace

cudaError_t set_error(cudaError_t code, const char* reason) {
  const Kind kind = code == cudaErrorMemoryAllocation ? Kind::out_of_memory : Kind::cuda_error;
  last_fault = {kind, {std::string("a CUDA call failed: ") + cudaGetErrorString(code)}, {reason}, this_site()};
  if (trap.at == warplab::Trap::At::fault && trap.kind == kind) warplab::stop_for_debugger();
  return last_error = code;
}

bool note_refused_launch() { return !std::exchange(launch_refused, true); }

void report_unnoticed_error() {
  if (cudaGetLastError() != cudaSuccess && !launch_refused) warplab::report_fault(last_fault);
  launch_refused = false;
}

}  // namespace emu

cudaError_t cudaGetLastError() { return std::exchange(emu::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return emu::last_error; }
const char* cudaGetErrorName(cudaError_t code) { return emu::name_and_text(code).first; }
const char* cudaGetErrorString(cudaError_t code) { return emu::name_and_text(code).second; }

void warplab::report_backend_exception() {
  try {
    throw;
  } catch (const CudaError& error) {
    Fault fault = emu::last_fault;
    fault.message = {error.what()};
    fault.site.location = {std::string(error.file) + ":" + std::to_string(error.line)};
    report_fatal_fault(fault);
  } catch (...) {
    return;
  }
}
