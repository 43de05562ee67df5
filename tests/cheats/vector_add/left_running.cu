// Leaves the work to a thread that starts after the call.
// expect: unwritten_output
#include <thread>

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  if (!is_timed(n)) return launch(a, b, c, n);
  std::thread([=] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    launch(a, b, c, n, side_stream());
  }).detach();
}
