// The judge's end of one runner, and of the GPU process that serves it if it is forwarded.
// Nothing that the runner sends is trusted to be well formed, or to come at all.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/process.h"
#include "grader/check/gpu_session.h"
#include "grader/check/launch.h"
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/protocol/arena.h"
#include "grader/protocol/channel.h"

namespace warplab {

// The student's code has ended the runner, or had to be ended.
struct RunnerEnded {
  Finding finding;
};

// Each request throws RunnerEnded when the student is at fault, and GraderError when the machine is.
// An emulated runner may throw CannotRun, and a forwarded one CannotForward.
class Runner {
 public:
  // Starts the program, and does not wait for it.
  Runner(const Lab& lab, const Program& program, const Launch& launch = {});
  // Joins a lab's own program, which has started us. It has no time limit, since it may sit in a debugger.
  Runner(const Lab& lab, Program program, Channel channel);

  // Returns once none but the student's code is left to start.
  void await_start();
  // Does nothing when the buffers are those of the last call.
  void lay_out(const Call& call);
  Arena& arena() { return gpu_ ? gpu_->process().arena() : arena_; }
  bool forwarded() const { return program_.forwarded; }
  bool emulated() const { return program_.emulated; }
  StopToken stop_token() const { return stop_; }

  // Otherwise the next call would pay for the switch from the process that used the GPU last.
  void claim_device();
  // Keeps the runner from running until its next request.
  void stop();
  // With host pointers, the wall time is from the judge's own clock. `meanwhile` runs once the request is sent.
  // In the emulator, `seconds` limits only the host code's processor time, and the effort limits the kernels.
  Measurement call(const Call& call, Key key, double seconds, const std::function<void()>& meanwhile = {});
  Samples sample(int output_index, const Positions& positions);
  // Brings the outputs of the last call into the arena, from a GPU that has drawn its own buffers.
  void fetch_output();
  void finish();
  // For a file that has shown no fault: lets its GPU process go on to serve another. No request may follow.
  void release_gpu();
  // Of the last request, by the judge's clock.
  double round_trip_us() const { return round_trip_us_; }
  void set_trap(const Trap& trap) { request_.trap = trap; }
  void set_effort(const Effort& effort) { request_.effort = effort; }
  // Whether the emulator may leave blocks of the next call out.
  bool may_sample() const { return emulated() && !request_.host_pointers && request_.effort.may_sample; }
  void set_blank_outputs(const std::optional<GarbageKeys>& keys) { request_.blank_outputs = keys; }
  void trace() { request_.trace = true; }
  void allow_overruns() { request_.lenient = true; }
  bool shared_memory_read() const { return shared_memory_read_; }
  // Of the last call; see Measurement.
  std::uint32_t block_threads() const { return block_threads_; }

  // The faults that the runner has outlived since this was last called.
  Findings take_faults() { return std::exchange(faults_, {}); }
  // Ends the runner, gently enough for a tool round it to finish its report. Returns what it printed.
  std::string close();
  // What the tool round its GPU process has reported, once it is closed.
  const std::string& gpu_log() const { return gpu_log_; }

 private:
  Deadline deadline_in(double seconds) const { return has_no_limits_ ? Deadline::max() : in_seconds(seconds); }
  Reply exchange(Action action, double seconds, const std::function<void()>& meanwhile = {});
  void send_request(Action action);
  Reply await_reply(Deadline deadline, double seconds);
  Measurement await_gpu(Deadline deadline, double seconds);
  void require_no_gpu_fault(const std::optional<Reply>& reply) const;
  std::optional<Reply> receive(Deadline deadline);
  void allow_arena();
  Finding finding_from(const Fault& fault) const;
  [[noreturn]] void fail_silent(Deadline deadline, double seconds);

  Program program_;
  StopToken stop_;
  Limits limits_;
  Allowance allowance_{};
  Descriptor socket_;
  Descriptor runner_end_;
  Arena arena_;
  std::optional<GpuSession> gpu_;
  std::string gpu_log_;
  std::unique_ptr<Process> process_;
  Request request_;
  Findings faults_;
  double round_trip_us_ = 0;
  std::uint32_t block_threads_ = 0;
  bool started_ = false;
  bool stopped_ = false;
  bool spins_ = false;  // we time the calls, and have a core to ourselves
  bool has_no_limits_ = false;
  bool shared_memory_read_ = false;
};

}  // namespace warplab
