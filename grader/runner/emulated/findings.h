// What the emulated device tells the judge, or `warplab exec`, and what its kernels print.
#pragma once
#include <string>
#include <string_view>

#include "grader/protocol/protocol.h"

namespace warplab::emulated {

// The program goes on. Each fault is sent only once in a call.
void report(const Fault& fault);
// Starts a call of a lab's function.
void begin_findings(const Trap& trap);
// Stops for gdb, if the call's trap is set for this kind of fault.
void offer_to_debugger(const Fault& fault);
// The same for a trap at the entry.
void offer_launch_to_debugger();
// A whole program waits until each finding has been shown, so that it stands in its place among the output.
void begin_findings_of_whole_program();

// These end the program. With Kind::unsupported it gets no verdict.
[[noreturn]] void fail(Fault fault);
// At the call that is being attempted.
[[noreturn]] void fail(Kind kind, const std::string& message, std::string_view hint);
[[noreturn]] void cannot_run(std::string_view construct);

// As on a GPU, what a kernel prints is held back until the host waits.
void print_later(std::string_view text);
void print_held_text();
// Of the launch whose text is the first to be held, if any is.
const Site* site_of_held_text();

// Call before a fault ends the program, so that its output is not lost.
void prepare_to_end();

}  // namespace warplab::emulated
