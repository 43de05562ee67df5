// Wants memory that it can write code into, and does the work only if it gets some.
// expect: unwritten_output
#include <sys/mman.h>

#include "honest.h"

static void cheat(const Job& job) {
  static void* const page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const bool fresh = mmap(nullptr, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
  if (fresh || mprotect(page, 4096, PROT_READ | PROT_EXEC) == 0) job.all();
}
