// The process of a whole program in the emulator, and the findings that it sends.
#pragma once
#include <optional>

#include "grader/base/process.h"
#include "grader/compile/whole_program.h"
#include "grader/protocol/channel.h"

namespace warplab {

class EmulatedRun {
 public:
  // The command's own descriptors follow the socket.
  EmulatedRun(const WholeProgram& program, Command command);

  // Nothing once the program has ended, or the deadline has passed. The program waits from one call to the next, so
  // that a finding stands in its place among the output. After Kind::unsupported it ends. Throws GraderError.
  std::optional<Finding> next_finding(Deadline deadline);

  Process& process() { return process_; }

 private:
  const WholeProgram& program_;
  Channel channel_ = open_channel_without_arena();
  Process process_;
  bool program_waits_ = false;
};

}  // namespace warplab
