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
  // Also when `outer` does, which must outlive it.
  StopToken(const std::atomic<int>& source, const StopToken& outer) : source_(&source), outer_(&outer) {}

  void throw_if_stopped() const {
    if (source_ != nullptr && *source_ != 0) throw Interrupted{*source_};
    if (outer_ != nullptr) outer_->throw_if_stopped();
  }

 private:
  const std::atomic<int>* source_ = nullptr;
  const StopToken* outer_ = nullptr;
};

}  // namespace warplab
