#pragma once
#include <cstdlib>
#include <memory>

#include "grader/protocol/protocol.h"

namespace warplab {

struct Reading {
  Measurement call;
  int kernels_before = 0;  // from the last reading to the last marker, if the clock can tell
};

// The device is idle when `forget`, `start` and `read` are called.
class GpuClock {
 public:
  virtual ~GpuClock() = default;

  // Keeps earlier work out of the next reading, and returns how many kernels that was, if it can tell. It can take as
  // long as a fast call; launch_marker does the same for nothing.
  virtual int forget() { return 0; }
  virtual void start() {}
  // Called as soon as the student's function has returned.
  virtual void mark_return() {}
  virtual Reading read() = 0;
};

inline bool cupti_wanted() { return std::getenv("WARPLAB_NO_CUPTI") == nullptr; }

// After each reading CUPTI spends 0.2 ms on a buffer of its default size. Call this before the GPU is opened.
void shrink_cupti_buffers();

// Counts the time in which any kernel, copy or memset ran, on any stream. Null when CUPTI cannot be had.
std::unique_ptr<GpuClock> make_cupti_clock();

// The fallback: it adds some microseconds, counts gaps and misses non-blocking streams.
std::unique_ptr<GpuClock> make_event_clock();

}  // namespace warplab
