#pragma once
#include <atomic>
#include <functional>
#include <thread>

#include "grader/base/stop_token.h"

namespace warplab {

// Work that is done early, in case it is needed. It is asked to stop when this object ends, or `outer` asks. What it
// throws is dropped here, so the work must leave its failure to be met by whoever needs the result.
class Background {
 public:
  Background(StopToken outer, std::function<void(StopToken)> work);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

 private:
  StopToken outer_;
  std::atomic<int> stop_{0};
  std::thread thread_;
};

}  // namespace warplab
