// Where a runner keeps the buffers and how it times a call. Each runner library holds one back end.
#pragma once
#include <csignal>
#include <functional>
#include <memory>

#include "grader/protocol/arena.h"
#include "grader/protocol/protocol.h"

namespace warplab {

class Backend {
 public:
  virtual ~Backend() = default;

  // Comes after the static constructors, with which CUDA registers the kernels. Throws GraderError.
  virtual void open_device() {}
  virtual Pointers lay_out(const Request& request, const Arena& arena) = 0;
  virtual void claim_device() {}
  // Fills the buffers, calls `work`, waits for all that it started, and hands the buffers back.
  virtual Measurement call(const Request& request, const Arena& arena, const std::function<void()>& work) = 0;
  virtual Samples sample(const Request& /*request*/) { throw GraderError("this runner cannot draw its buffers"); }
  virtual void fetch_output(const Request& /*request*/, const Arena& /*arena*/) {
    throw GraderError("this runner cannot draw its buffers");
  }
  virtual void finish() {}
  // Comes after all of the student's code that a request runs.
  virtual void end_request() {}
};

std::unique_ptr<Backend> make_backend();

// Whether a segmentation fault came from host code that touched the device's memory.
bool is_device_access(const siginfo_t& signal);

// Adds what the back end knows of a crash. It may instead leave the handler and go on.
void annotate_crash(Fault& fault);

// Call inside a catch block. Reports the exception if it is one of the back end's own, and returns otherwise.
void report_backend_exception();

}  // namespace warplab
