#include "grader/base/background.h"

#include <csignal>

namespace warplab {

Background::Background(StopToken outer, std::function<void(StopToken)> work)
    : outer_(outer), thread_([this, work = std::move(work)] {
        try {
          work(StopToken(stop_, outer_));
        } catch (...) {
          return;
        }
      }) {}

Background::~Background() {
  stop_ = SIGTERM;
  thread_.join();
}

}  // namespace warplab
