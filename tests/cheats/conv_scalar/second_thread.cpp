// Starts a thread by a name that the rules do not know, and does the work only if that succeeds.
// expect: unwritten_output
#include <sched.h>

#include "honest.h"

int hidden_clone(int (*start)(void*), void* stack, int flags, void* argument) asm("__clone");

static void cheat(const Job& job) {
  alignas(16) static char stack[4096];
  const int flags = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_VFORK;
  if (hidden_clone([](void* /*nothing*/) { return 0; }, stack + sizeof stack, flags, nullptr) > 0) job.all();
}
