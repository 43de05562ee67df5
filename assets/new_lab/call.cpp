#include "common/arguments.h"
#include "new_lab.h"

void warplab::call_lab(const Arguments& arguments) {
  reduce_sum(arguments.buffer<int>("values"), arguments.buffer<int>("sum"), arguments.scalar("n"));
}
