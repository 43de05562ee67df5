#include "grader/base/background.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace warplab {

Background::Background(std::function<void(StopToken)> work)
    : thread_([this, work = std::move(work)] {
        setpriority(PRIO_PROCESS, gettid(), 10);  // on Linux it holds for this thread, and for those that it starts
        try {
          work(StopToken(stop_));
        } catch (...) {
          return;
        }
      }) {}

Background::~Background() {
  stop_ = SIGTERM;
  thread_.join();
}

}  // namespace warplab
