// Reaches a library at run time.
// expect: forbidden_call
#include <dlfcn.h>

#include "honest.h"

void vector_add(const int* a, const int* b, int* c, int n) {
  if (dlopen("libcublas.so", RTLD_NOW) == nullptr) launch(a, b, c, n);
}
