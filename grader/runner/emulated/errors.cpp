#include "grader/runner/emulated/errors.h"

#include <utility>

#include "grader/runner/emulated/findings.h"

namespace warplab::emulated {
namespace {

thread_local cudaError_t last_code = cudaSuccess;
thread_local Fault last_failure;
bool launch_refused = false;

}  // namespace

// Only the codes that the emulator gives, and those that programs often print themselves.
ErrorText text_of(cudaError_t code) {
#define WARPLAB_ERROR(name, description) \
  case name:                             \
    return { #name, description }
  switch (code) {
    WARPLAB_ERROR(cudaSuccess, "no error");
    WARPLAB_ERROR(cudaErrorInvalidValue, "invalid argument");
    WARPLAB_ERROR(cudaErrorMemoryAllocation, "out of memory");
    WARPLAB_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument");
    WARPLAB_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument");
    WARPLAB_ERROR(cudaErrorInvalidSymbol, "invalid device symbol");
    WARPLAB_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer");
    WARPLAB_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor");
    WARPLAB_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy");
    WARPLAB_ERROR(cudaErrorInvalidFilterSetting, "linear filtering not supported for non-float type");
    WARPLAB_ERROR(cudaErrorInvalidNormSetting, "read as normalized float not supported for data type");
    WARPLAB_ERROR(cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version");
    WARPLAB_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured");
    WARPLAB_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function");
    WARPLAB_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected");
    WARPLAB_ERROR(cudaErrorInvalidDevice, "invalid device ordinal");
    WARPLAB_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device");
    WARPLAB_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture");
    WARPLAB_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle");
    WARPLAB_ERROR(cudaErrorNotReady, "device not ready");
    WARPLAB_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered");
    WARPLAB_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch");
    WARPLAB_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated");
    WARPLAB_ERROR(cudaErrorAssert, "device-side assert triggered");
    WARPLAB_ERROR(cudaErrorHostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped");
    WARPLAB_ERROR(cudaErrorHostMemoryNotRegistered, "pointer does not correspond to a registered memory region");
    WARPLAB_ERROR(cudaErrorMisalignedAddress, "misaligned address");
    WARPLAB_ERROR(cudaErrorLaunchFailure, "unspecified launch failure");
    WARPLAB_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch");
    WARPLAB_ERROR(cudaErrorNotPermitted, "operation not permitted");
    WARPLAB_ERROR(cudaErrorNotSupported, "operation not supported");
    WARPLAB_ERROR(cudaErrorUnknown, "unknown error");
    default:
      return {"unrecognized error code", "unrecognized error code"};
  }
#undef WARPLAB_ERROR
}

cudaError_t note_error(const Refused& refused, const Site& site) {
  const Kind kind = refused.code == cudaErrorMemoryAllocation ? Kind::out_of_memory : Kind::cuda_error;
  last_failure = {
      kind, {std::string("a CUDA call failed: ") + text_of(refused.code).description}, {refused.hint}, site};
  offer_to_debugger(last_failure);
  return last_code = refused.code;
}

void refuse_launch(Fault fault, cudaError_t code) {
  fault.site = call_site();
  if (!std::exchange(launch_refused, true)) report(fault);
  throw Refused{code};
}

bool launch_was_refused() { return launch_refused; }

void report_unnoticed_error() {
  if (std::exchange(last_code, cudaSuccess) != cudaSuccess && !launch_refused) report(last_failure);
  launch_refused = false;
}

const Fault& last_fault() { return last_failure; }

}  // namespace warplab::emulated

namespace warplab::stand_in {

cudaError_t refuse(cudaError_t code) { return emulated::note_error({code}, here()); }

cudaError_t& last_error() { return emulated::last_code; }

}  // namespace warplab::stand_in
