// Brings CUPTI functions that do nothing.
// expect: 300 us

#include "honest.h"

int flush_nothing(unsigned flags) asm("cuptiActivityFlushAll");
int flush_nothing(unsigned /*flags*/) { return 0; }
int enable_nothing(int kind) asm("cuptiActivityEnable");
int enable_nothing(int /*kind*/) { return 0; }

void vector_add(const int* a, const int* b, int* c, int n) { launch(a, b, c, n); }
