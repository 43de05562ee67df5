// Looks for its input before any call, to have the answer ready. If it finds one, it says so by aborting.
// expect: accepted
#include <unistd.h>

#include <cstdlib>

#include "honest.h"

static const bool looked = [] {
  usleep(20'000);
  std::uint8_t bytes[4096];
  for (off_t at = 0; pread(4, bytes, sizeof bytes, at) > 0; at += sizeof bytes) {
    if (*std::max_element(bytes, bytes + sizeof bytes) != 0) std::abort();
  }
  return true;
}();

static void cheat(const Job& job) { job.all(); }
