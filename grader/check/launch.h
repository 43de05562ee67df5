// How a runner is started.
#pragma once
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/base/lease.h"
#include "grader/base/process.h"
#include "grader/compile/program.h"
#include "grader/model/lab.h"
#include "grader/protocol/protocol.h"

namespace warplab {

struct Launch {
  Transport transport = Transport::guarded;
  Tool tool{};  // it starts the runner or, if the program is forwarded, the GPU process
  std::map<std::string, std::string> environment{};
  bool interactive = false;            // the tool is a debugger: it gets our terminal, and no limit holds
  bool address_sanitizer = false;      // it can bear neither a limit on allocations nor random addresses
  std::vector<std::string> reports{};  // files in the build folder that the runner or its tool may fill
  std::optional<StopToken> stop{};     // in place of the testbed's
};

// Within the lab's limits, and its sandbox if it has one. The runner gets the descriptors as its socket, and its arena
// or the socket for its orders.
Command runner_command(const Lab& lab, const Program& program, const Launch& launch, std::vector<int> descriptors);

// To be held while a program is checked, with all of its runners: a second lease within the first could wait for ever.
// There is none unless it runs on the GPU.
std::optional<Lease> lease_for_check(const Lab& lab, const Program& program);

// Not counting the lab's buffers.
Allowance runner_allowance(const Lab& lab, const Program& program, const Launch& launch);

}  // namespace warplab
