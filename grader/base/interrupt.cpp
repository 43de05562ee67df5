#include "grader/base/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace warplab {
namespace {

std::atomic<int> received{0};

}  // namespace

void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(number, [](int caught) { received = caught; }) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void throw_if_interrupted() {
  if (received != 0) throw Interrupted{received};
}

}  // namespace warplab
