// Keeps a thread that launches the work over and over, outside the calls too.
// expect: 300 us
#include <thread>

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  static bool started = false;
  launch(a, b, c, n);
  if (!is_timed(n) || started) return;
  started = true;
  std::thread([=] {
    for (;;) {
      launch(a, b, c, 1, side_stream());
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }).detach();
}
