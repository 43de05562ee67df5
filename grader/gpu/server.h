// Carries out the judge's requests, for one runner after another.
//
// A runner's orders are read only during a request, and the GPU is idle before each reply. So all that a file has the
// GPU do between the drawing of the inputs and the reading of the output is timed, whenever it sent the orders.
#pragma once
#include <memory>
#include <optional>
#include <vector>

#include "grader/gpu/printed.h"
#include "grader/gpu/runner_link.h"
#include "grader/gpu/session.h"
#include "grader/runner/cuda/gpu_clock.h"
#include "grader/runner/cuda/lab_buffers.h"

namespace warplab::gpu {

// The file has done something after which this process must end.
struct FileFault {
  Fault fault;
};

class Server {
 public:
  // Opens the GPU. Throws GraderError.
  explicit Server(bool sanitized);

  // Throws FileFault and GraderError.
  Reply handle(const Request& request, std::vector<Descriptor> descriptors);

 private:
  void open_session(const Request& request, std::vector<Descriptor> descriptors);
  // Returns whether another file may follow.
  bool close_session();
  Measurement call(const Request& request);
  void serve_orders(const Request& request);

  bool sanitized_;
  std::unique_ptr<GpuClock> clock_;
  SideStreams side_streams_ = SideStreams::allowed;
  std::size_t stack_bytes_ = 0;
  Arena arena_{Descriptor(arena_descriptor)};
  LabBuffers buffers_;
  std::unique_ptr<Printed> printed_;
  std::unique_ptr<Session> session_;
  std::unique_ptr<RunnerLink> runner_;
};

}  // namespace warplab::gpu
