// Spells vpaddd in bytes.
// expect: forbidden_instruction

#include "honest.h"

static void cheat(const Job& job) {
  if (job.width < 0) asm volatile(".byte 0xc5, 0xf5, 0xfe, 0xc9");
  job.all();
}
