// Launches from another thread.
// expect: 300 us
#include <thread>

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  std::thread([=] { launch(a, b, c, n, side_stream()); }).join();
}
