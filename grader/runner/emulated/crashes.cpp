// What the emulated device adds to the report of a crash.
#include "common/cuda_check.h"
#include "grader/runner/backend.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/streams.h"

namespace warplab {

bool is_device_access(const siginfo_t& signal) {
  return emulator::Memory::is_device_address(emulated::number_of(signal.si_addr));
}

void annotate_crash(Fault& fault) {
  const bool overdue = fault.kind == Kind::timeout;
  if (emulated::is_in_engine()) {
    emulated::cannot_run(overdue ? "this in the time that it has" : "this, because of a crash of its own");
  }
  // A GPU calls it from another thread, while the host code goes on.
  if (overdue && emulated::is_in_host_function()) emulated::cannot_run("a stream's host function that waits");
  emulated::prepare_to_end();
}

void report_backend_exception() {
  emulated::prepare_to_end();
  try {
    throw;
  } catch (const CudaError& error) {
    Fault fault = emulated::last_fault();
    fault.message = {error.what()};
    fault.site.location = {std::string(error.file) + ":" + std::to_string(error.line)};
    report_fatal_fault(fault);
  } catch (...) {
    return;
  }
}

}  // namespace warplab
