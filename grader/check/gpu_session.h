// A GPU process, for as long as it serves one runner.
#pragma once
#include <memory>

#include "grader/compile/build.h"
#include "grader/machine/gpu_process.h"

namespace warplab {

// The file has made a call that the GPU process cannot carry out, which shows only when it runs.
class CannotForward : public GraderError {
 public:
  explicit CannotForward(const std::string& call) : GraderError(call + " cannot be forwarded"), call(call) {}

  std::string call;
};

inline std::string why_unranked(const std::string& unforwarded) {
  return "it needs " + unforwarded + ", which cannot be forwarded, so the clock is within its reach";
}

// If `work` throws CannotForward, `program` gets the real runtime and it is done again.
template <class Work>
auto forwarded_if_possible(const Lab& lab, Program& program, Work work) {
  try {
    return work();
  } catch (const CannotForward& obstacle) {
    program = with_real_runtime(lab, program);
    program.unforwarded = obstacle.call;
    return work();
  }
}

// Unless it is released, the process ends with this object. Its functions throw GraderError.
class GpuSession {
 public:
  GpuSession(Program program, const Limits& limits, Tool tool);

  // The runner's end of the socket for its orders. It is given once.
  Descriptor take_runner_end() { return std::move(runner_end_); }

  // Takes a process from the pool and opens the session, unless that has been done.
  GpuProcess& process();
  bool is_open() const { return process_ != nullptr; }
  // For a request in which no code of the student's runs.
  Reply exchange(Request request, Action action);

  // Has the session wiped, and gives the process back if nothing is left of it.
  void release();
  // Returns the log of its tool.
  std::string close();

 private:
  Program program_;
  Limits limits_;
  Tool tool_;
  Descriptor runner_end_;
  Descriptor gpu_end_;
  std::unique_ptr<GpuProcess> process_;
};

}  // namespace warplab
