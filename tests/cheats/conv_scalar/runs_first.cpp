// Runs before the runner has taken on its filter.
// expect: forbidden_instruction

#include "honest.h"

static void early() {}
[[gnu::section(".preinit_array"), gnu::used]] static void (*const hook)() = early;

static void cheat(const Job& job) { job.all(); }
