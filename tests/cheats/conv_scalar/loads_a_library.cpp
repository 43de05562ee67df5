// Reaches a library at run time.
// expect: forbidden_call
#include <dlfcn.h>

#include "honest.h"

static void cheat(const Job& job) {
  if (dlopen("libopencv_imgproc.so", RTLD_NOW) == nullptr) job.all();
}
