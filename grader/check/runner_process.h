// The judge's end of one runner. Nothing that the runner sends is trusted to be well formed, or to come at all.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/process.h"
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

// Each order throws RunnerEnded when the student is at fault, and GraderError when the machine is.
// An emulated runner may throw CannotRun.
class Runner {
 public:
  // Starts the program, and does not wait for it.
  Runner(const Lab& lab, const Program& program, const Launch& launch = {});
  // Joins a lab's own program, which has started us. It has no time limit, since it may sit in a debugger.
  Runner(const Lab& lab, Program program, Channel channel);

  // Does nothing when the buffers are those of the last call.
  void lay_out(const Call& call);
  const Arena& arena() const { return arena_; }
  StopToken stop_token() const { return program_.testbed().stop; }

  // Otherwise the next call would pay for the switch from the process that used the GPU last.
  void claim_device();
  // Keeps the runner from running until its next order.
  void stop();
  // With host pointers, the wall time is from the judge's own clock. `meanwhile` runs once the order is sent.
  Measurement call(const Call& call, Key key, double seconds, const std::function<void()>& meanwhile = {});
  std::array<double, samples_per_call> sample(const Positions& positions);
  // Brings the output of the last call into the arena, from a GPU that has drawn its own buffers.
  void fetch_output();
  void finish();
  // Of the last order, by the judge's clock.
  double round_trip_us() const { return round_trip_us_; }
  void set_trap(const Trap& trap) { request_.trap = trap; }
  void trace() { request_.trace = true; }
  void allow_overruns() { request_.lenient = true; }
  bool shared_memory_read() const { return shared_memory_read_; }
  // Of the last call; see Measurement.
  std::uint32_t block_threads() const { return block_threads_; }

  // The faults that the runner has outlived since this was last called.
  Findings take_faults() { return std::exchange(faults_, {}); }
  // Ends the runner, gently enough for a tool round it to finish its report. Returns what it printed.
  std::string close();

 private:
  Deadline deadline_in(double seconds) const { return has_no_limits_ ? Deadline::max() : in_seconds(seconds); }
  Reply exchange(Order order, double seconds, const std::function<void()>& meanwhile = {});
  std::optional<Reply> receive(Deadline deadline);
  void allow_arena();
  Finding finding_from(const Fault& fault) const;
  [[noreturn]] void fail_silent(Deadline deadline, double seconds);

  Program program_;
  Limits limits_;
  Allowance allowance_{};
  Descriptor socket_;
  Descriptor runner_end_;
  Arena arena_;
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
