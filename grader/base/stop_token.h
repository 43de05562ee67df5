// Turns Ctrl-C into an exception, so that child processes and scratch folders are cleared away.
#pragma once
#include <atomic>

namespace warplab {

struct Interrupted {
  int signal;
};

// Unlike std::stop_token, its source may be set from a signal handler.
class StopToken {
 public:
  // A token that never asks to stop.
  StopToken() = default;
  // Asks to stop once `source` holds a signal's number.
  explicit StopToken(const std::atomic<int>& source) : source_(&source) {}

  void throw_if_stopped() const {
    if (source_ != nullptr && *source_ != 0) throw Interrupted{*source_};
  }

 private:
  const std::atomic<int>* source_ = nullptr;
};

}  // namespace warplab
