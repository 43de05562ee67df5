// What a runner sends to the judge.
#pragma once
#include <string_view>

#include "grader/protocol/protocol.h"

namespace warplab {

void send_reply(const Reply& reply);

// The call stack of the caller.
Site here();

void report_fault(const Fault& fault);
[[noreturn]] void report_fatal_fault(const Fault& fault);
[[noreturn]] void report_machine_fault(std::string_view message);

[[noreturn]] void report_unsupported(std::string_view construct, const Site& site);
// From one of these to the other, an error ends the runner as something that it cannot run, with these words. It is
// here because every error passes this way, a crash's too.
void distrust_errors(const char* reason);
void trust_errors();
// For a call that the GPU process cannot carry out.
[[noreturn]] void report_unforwardable(std::string_view call);

// Does nothing, but `check --debug` has a breakpoint on it.
void stop_for_debugger();

// Ends the process without running destructors. A lab's own program first waits for its judge, and exits as it does.
[[noreturn]] void end_runner();
void adopt_judge(int process_id);

}  // namespace warplab
