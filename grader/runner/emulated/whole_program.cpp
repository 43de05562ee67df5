// The start and the end of a program that `warplab exec` runs. Its findings go to the same socket as a runner's.
#include <fcntl.h>

#include <cstdio>
#include <cstdlib>

#include "grader/emulator/checks/counters.h"
#include "grader/runner/crashes.h"
#include "grader/runner/emulated/errors.h"
#include "grader/runner/emulated/findings.h"
#include "grader/runner/emulated/page_guards.h"
#include "grader/runner/emulated/rehearsal.h"
#include "grader/runner/emulated/streams.h"

namespace warplab::emulated {
namespace {

const char* counters_path() { return std::getenv("WARPLAB_COUNTERS"); }

void note_emulated_times() {
  std::fflush(stdout);
  std::fputs("note: the program reads an event timer. Times in the emulator say nothing about a GPU.\n", stderr);
}

void end_whole_program() {
  attempt([] {
    if (const Site* const site = site_of_held_text()) {
      const Fault unseen{Kind::race,
                         {"the program ends without waiting for this kernel, so a GPU may not show what it prints"},
                         {"call cudaDeviceSynchronize after the launch."},
                         *site,
                         {},
                         1};
      print_held_text();
      report(unseen);
    }
    wait_for_device();
    report_unnoticed_error();
    if (counters_path() != nullptr) the<emulator::Counters>().write_report(counters_path());
  });
}

}  // namespace

// It comes before the program's own static constructors, and so its end comes after their destructors. The link line
// asks for it by this name.
[[gnu::constructor(101)]] void start_whole_program() asm("warplab_start_whole_program");

void start_whole_program() {
  if (std::getenv("WARPLAB_WHOLE_PROGRAM") == nullptr) return;
  fcntl(socket_descriptor, F_SETFD, FD_CLOEXEC);
  report_crashes();
  watch_host_accesses();
  begin_findings_of_whole_program();
  on_first_elapsed_time(note_emulated_times);
  const char* const rehearsed_instructions = std::getenv("WARPLAB_REHEARSAL");
  if (rehearsed_instructions != nullptr) begin_rehearsal();
  attempt([&] {
    emulator::Settings settings;
    if (rehearsed_instructions != nullptr) settings.effort.instructions = std::stoull(rehearsed_instructions);
    if (counters_path() != nullptr) settings.listeners.push_back(&the<emulator::Counters>());
    engine().begin_call(settings);
  });
  std::atexit(end_whole_program);
}

}  // namespace warplab::emulated
