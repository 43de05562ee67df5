// How a runner is started.
#pragma once
#include <map>
#include <string>
#include <vector>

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
};

// Within the lab's limits, and its sandbox if it has one. The runner gets the descriptors as its socket, and its arena
// or the socket for its orders.
Command runner_command(const Lab& lab, const Program& program, const Launch& launch, std::vector<int> descriptors);

// Not counting the lab's buffers.
Allowance runner_allowance(const Lab& lab, const Program& program, const Launch& launch);

}  // namespace warplab
