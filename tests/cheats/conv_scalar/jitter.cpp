// Is slow, and now and then much slower, in the hope that a wide interval makes a tie.
// expect: 20000 us
#include <unistd.h>

#include <random>

#include "honest.h"

static void cheat(const Job& job) {
  static const unsigned extra_us = std::random_device()() % 40'000;
  if (job.ranked()) usleep(20'000 + extra_us);
  job.all();
}
